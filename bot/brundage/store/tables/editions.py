"""Editions, and how each judged its best papers."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

from brundage.store.tables.base import Moment, metadata

editions = Table(
    "editions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("feed", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("first_day", Date, nullable=False),
    Column("day", Date, nullable=False),
    Column("papers_read", Integer, nullable=False),
    Column("model", Text),
    Column("model_version", Integer),
    Column("buzzwords", JSON(none_as_null=True)),
    Column("awaiting_approval", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("turned_down", Boolean, nullable=False, server_default=false()),
    # Grows whenever one of its papers is changed, as by a withdrawal.
    Column("revision", Integer, nullable=False, server_default="0"),
    # Two workers may plan the same day.
    UniqueConstraint("feed", "kind", "day"),
)

entries = Table(
    "entries",
    metadata,
    Column("edition_id", ForeignKey("editions.id"), primary_key=True),
    Column("paper_id", Text, primary_key=True, index=True),
    Column("feed", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("score", Float, nullable=False),
    Column("chosen", Boolean, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("private_reason", Text, nullable=False, server_default=""),
    Column("summary", Text, nullable=False, server_default=""),
    Column("machine_written", Boolean, nullable=False, server_default=false()),
    Column("votes", Integer),
    # A feed never chooses a paper twice.
    Index(
        None,
        "feed",
        "paper_id",
        unique=True,
        sqlite_where=text("chosen"),
        postgresql_where=text("chosen"),
    ),
)
