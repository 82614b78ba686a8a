"""Alembic revisions of the database."""

# Oldest first. Listed here so that an up-to-date database opens without importing Alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007")
