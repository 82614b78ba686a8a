"""Accounts apart from their names, posts that go out in parts, and editions turned down."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# Release 0.1.0 marked a refused edition only by these words on its posts.
_MARK_TURNED_DOWN = """
    UPDATE editions SET turned_down = TRUE WHERE id IN (
        SELECT edition_id FROM posts
        WHERE state = 'dropped' AND detail = 'its edition was not approved'
    )
"""
# It kept no addresses, but the form of a post's id shows the kind of its channel.
_ADD_ACCOUNTS = """
    INSERT INTO accounts (channel, name, kind, addresses)
    SELECT channel, channel, COALESCE(MAX(CASE
        WHEN channel IN (SELECT channel FROM spending) THEN 'x'
        WHEN remote_id LIKE '<%' THEN 'email'
        WHEN remote_id LIKE 'at://%' THEN 'bluesky'
        WHEN remote_id = key THEN 'console'
        WHEN remote_id IS NOT NULL THEN 'mastodon'
    END), ''), ''
    FROM posts WHERE channel != 'no channel' GROUP BY channel
"""


def upgrade() -> None:
    op.add_column(
        "editions",
        sa.Column("turned_down", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("posts", sa.Column("shows", sa.JSON(), nullable=True))
    op.add_column("posts", sa.Column("reached", sa.JSON(), nullable=True))
    op.add_column("posts", sa.Column("expired_at", sa.DateTime(), nullable=True))
    op.add_column("channels", sa.Column("waiting_since", sa.DateTime(), nullable=True))
    op.create_table(
        "accounts",
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("addresses", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("channel", name=op.f("pk_accounts")),
    )
    op.execute(_MARK_TURNED_DOWN)
    op.execute(_ADD_ACCOUNTS)
