"""Papers, and which of them arrived as new."""

from sqlalchemy import Boolean, Column, Date, Integer, Table, Text

from brundage.store.tables.base import Moment, metadata

papers = Table(
    "papers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("day", Date, nullable=False, index=True),
    Column("day_is_estimate", Boolean, nullable=False),
    Column("withdrawn", Boolean, nullable=False),
    Column("title", Text, nullable=False),
    Column("categories", Text, nullable=False),  # Separated by spaces, primary first.
    Column("authors", Text, nullable=False),  # One a line.
    Column("comments", Text, nullable=False),
    Column("abstract", Text, nullable=False),
)

# Kept beside the papers, so that nothing has to count three million rows.
paper_days = Table(
    "paper_days",
    metadata,
    Column("day", Date, primary_key=True),
    Column("papers", Integer, nullable=False),
    # Grows whenever a paper of that day is added, changed or moved to another day.
    Column("revision", Integer, nullable=False),
)

# Papers that a poll found new. Only these ever fall due.
arrivals = Table(
    "arrivals",
    metadata,
    Column("paper_id", Text, primary_key=True),
    Column("day", Date, nullable=False, index=True),
    Column("found_at", Moment, nullable=False),
)
