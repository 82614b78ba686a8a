"""Picks' votes, and the entries of reading lists whose papers are not known."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("picks", sa.Column("votes", sa.Integer(), nullable=True))
    op.add_column("picks", sa.Column("latest_votes", sa.Integer(), nullable=True))
    op.add_column(
        "picks", sa.Column("from_zotero", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "library_references",
        sa.Column("curator", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("paper_id", sa.Text(), nullable=True),
        sa.Column("picked_on", sa.Date(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("authors", sa.Text(), nullable=False),
        sa.Column("abstract", sa.Text(), nullable=False),
        sa.Column("year", sa.Integer(), nullable=True),
        sa.Column("liked", sa.Boolean(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=True),
        sa.Column("from_zotero", sa.Boolean(), nullable=False),
        sa.Column("searched_on", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("curator", "key", name=op.f("pk_library_references")),
    )
