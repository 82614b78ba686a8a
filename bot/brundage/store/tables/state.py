"""What jobs remember between runs."""

from sqlalchemy import JSON, Column, Table, Text

from brundage.store.tables.base import Moment, metadata

state = Table(
    "state",
    metadata,
    Column("key", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

last_runs = Table(
    "last_runs",
    metadata,
    Column("job", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("succeeded_at", Moment),
)
