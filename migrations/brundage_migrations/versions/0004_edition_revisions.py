"""A count of the changes to each edition's papers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column(
        "editions", sa.Column("revision", sa.Integer(), nullable=False, server_default="0")
    )
