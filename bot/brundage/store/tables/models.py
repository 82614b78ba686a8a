"""Trained models, every version of which has its card."""

from sqlalchemy import JSON, Column, ForeignKeyConstraint, Integer, LargeBinary, Table, Text

from brundage.store.tables.base import metadata

model_versions = Table(
    "model_versions",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("card", JSON, nullable=False),
    # Last, so that SQLite reads a card without it.
    Column("file", LargeBinary, nullable=False),
)

active_models = Table(
    "active_models",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    ForeignKeyConstraint(["name", "version"], ["model_versions.name", "model_versions.version"]),
)
