"""Curators' picks."""

from sqlalchemy import Boolean, Column, Date, Table, Text

from brundage.store.tables.base import metadata

picks = Table(
    "picks",
    metadata,
    Column("curator", Text, primary_key=True),
    # No foreign key: a pick may come before its paper.
    Column("paper_id", Text, primary_key=True),
    Column("picked_on", Date),
    Column("liked", Boolean, nullable=False),
)

# Picked ids for which arXiv had no paper, so that it is not asked again on every run.
unknown_ids = Table(
    "unknown_ids",
    metadata,
    Column("paper_id", Text, primary_key=True),
    Column("asked_on", Date, nullable=False),
)
