"""Posts on their way out, and what is known about each channel."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from brundage.store.tables.base import Moment, metadata
from brundage.store.tables.editions import editions

posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("edition_id", ForeignKey(editions.c.id), nullable=False),
    Column("channel", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("text", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("detail", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("checked", Boolean, nullable=False),
    Column("key", Text),
    Column("follows_id", Text),
    Column("remote_id", Text),
    Column("sent_at", Moment),
    Column("shows", JSON(none_as_null=True)),
    Column("reached", JSON(none_as_null=True)),
    Column("expired_at", Moment),
    # Two workers may plan the same day.
    UniqueConstraint("edition_id", "channel", "position"),
    Index(None, "state", "channel"),
    Index(None, "channel", "remote_id"),
    Index(None, "channel", "sent_at"),
)

edition_images = Table(
    "edition_images",
    metadata,
    Column("edition_id", ForeignKey(editions.c.id), primary_key=True),
    Column("png", LargeBinary, nullable=False),
    Column("alt_text", Text, nullable=False),
)

channels = Table(
    "channels",
    metadata,
    Column("name", Text, primary_key=True),
    Column("known_since", Moment),
    Column("paused", Boolean, nullable=False),
    Column("trouble", Text, nullable=False),
    Column("waiting_until", Moment),
    Column("waiting_since", Moment),
)

accounts = Table(
    "accounts",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("addresses", Text, nullable=False),
)

logins = Table(
    "logins",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("value", JSON, nullable=False),
    info={"secret": True},
)

spending = Table(
    "spending",
    metadata,
    Column("channel", Text, primary_key=True),
    Column("month", Text, primary_key=True),
    Column("microdollars", BigInteger, nullable=False),
)
