"""Link keys, mutes and rankings, for the private reading page."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "link_keys",
        sa.Column("feed", sa.Text(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("feed", name=op.f("pk_link_keys")),
    )
    op.create_table(
        "mutes",
        sa.Column("feed", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("feed", "kind", "text", name=op.f("pk_mutes")),
    )
    op.create_table(
        "rankings",
        sa.Column("feed", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("paper_ids", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("feed", "day", name=op.f("pk_rankings")),
    )
