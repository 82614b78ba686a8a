"""Term counts. All of it can be made again from the papers.

A release that changes `trends.words` or `trends.index` empties the `term_` tables in a migration.
"""

from sqlalchemy import BigInteger, Column, Date, Integer, LargeBinary, Table, Text

from brundage.store.tables.base import metadata

# How far each week's counts have got. `field` is title or abstract.
term_weeks = Table(
    "term_weeks",
    metadata,
    Column("field", Text, primary_key=True),
    Column("week", Date, primary_key=True),
    Column("papers", Integer, nullable=False),
    # The sum of its days' revisions when it was counted.
    Column("revision", BigInteger, nullable=False),
    # Of its blocks. Most revisions leave the title as it was.
    Column("checksum", BigInteger, nullable=False),
)

# The fields of `trends.index.Block`.
term_blocks = Table(
    "term_blocks",
    metadata,
    Column("field", Text, primary_key=True),
    Column("week", Date, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("packed_ids", LargeBinary, nullable=False),
    Column("packed_listings", LargeBinary, nullable=False),
    Column("packed_titles", LargeBinary, nullable=False),
    Column("vocabulary", LargeBinary, nullable=False),
    Column("words", LargeBinary, nullable=False),
)

# A year's commoner terms, overall (the topic is empty) or in one topic.
term_years = Table(
    "term_years",
    metadata,
    Column("field", Text, primary_key=True),
    Column("year", Integer, primary_key=True),
    Column("topic", Text, primary_key=True),
    # The sum of the checksums of the weeks that it was rolled up from.
    Column("checksum", BigInteger, nullable=False),
    Column("papers", Integer, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("counts", LargeBinary, nullable=False),
)

# Trained title generators, as arrays and JSON.
title_models = Table(
    "title_models",
    metadata,
    Column("source", Text, primary_key=True),
    Column("model", LargeBinary, nullable=False),
)
