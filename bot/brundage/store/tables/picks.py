"""Curators' picks."""

from sqlalchemy import Boolean, Column, Date, Integer, Table, Text, false

from brundage.store.tables.base import metadata

picks = Table(
    "picks",
    metadata,
    Column("curator", Text, primary_key=True),
    # No foreign key: a pick may come before its paper.
    Column("paper_id", Text, primary_key=True),
    Column("picked_on", Date),
    Column("liked", Boolean, nullable=False),
    Column("votes", Integer),
    # A running count, which unlike `votes` cannot be compared across days.
    Column("latest_votes", Integer),
    # Picked only by being in the curator's Zotero library, and so removed when it leaves that.
    Column("from_zotero", Boolean, nullable=False, server_default=false()),
)

# Entries of reading lists whose paper is not known. Kept apart from the picks and the papers, so
# that nothing posts, counts or publishes them.
library_references = Table(
    "library_references",
    metadata,
    Column("curator", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    # An id that the entry gives, until its paper is stored and can be compared with the entry.
    Column("paper_id", Text),
    Column("picked_on", Date),
    Column("title", Text, nullable=False),
    Column("authors", Text, nullable=False),  # One a line.
    Column("abstract", Text, nullable=False),
    Column("year", Integer),
    Column("liked", Boolean, nullable=False),
    Column("votes", Integer),
    Column("from_zotero", Boolean, nullable=False),
    Column("searched_on", Date),  # When arXiv last had no paper of this title.
)

# Picked ids for which arXiv had no paper, so that it is not asked again on every run.
unknown_ids = Table(
    "unknown_ids",
    metadata,
    Column("paper_id", Text, primary_key=True),
    Column("asked_on", Date, nullable=False),
)
