"""For each paper of an edition: its sentence, its private reason and its votes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for column in (
        sa.Column("private_reason", sa.Text(), nullable=False, server_default=""),
        sa.Column("summary", sa.Text(), nullable=False, server_default=""),
        sa.Column("machine_written", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("votes", sa.Integer()),
    ):
        op.add_column("entries", column)
