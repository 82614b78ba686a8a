"""What a feed's private reading page needs. Its thumbs are picks."""

from sqlalchemy import Column, Date, LargeBinary, Table, Text

from brundage.store.tables.base import metadata

# Whoever has a feed's key can make all of its links, so backups leave this table out.
link_keys = Table(
    "link_keys",
    metadata,
    Column("feed", Text, primary_key=True),
    Column("key", LargeBinary, nullable=False),
    info={"secret": True},
)

mutes = Table(
    "mutes",
    metadata,
    Column("feed", Text, primary_key=True),
    Column("kind", Text, primary_key=True),  # author or phrase.
    Column("text", Text, primary_key=True),
)

# An edition keeps only its best papers. This is the order of all that it read.
rankings = Table(
    "rankings",
    metadata,
    Column("feed", Text, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("paper_ids", Text, nullable=False),  # Separated by spaces, best first.
)
