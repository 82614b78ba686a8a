"""Copying the whole database to a backup file, and back."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from sqlalchemy import MetaData, Table, func, inspect, literal, select, table
from sqlalchemy.exc import DataError, IntegrityError

from brundage.errors import InputError
from brundage.store.backup_file import (
    BackupReader,
    Manifest,
    Row,
    explaining_damage,
    from_newer_release,
    writing_backup,
)
from brundage.store.backup_rows import read_rows, write_rows
from brundage.store.database import Database, Transaction, lock_until_commit
from brundage.store.migrate import alembic_config
from brundage.store.tables import whole_schema
from brundage.store.tables.editions import editions
from brundage_migrations import REVISIONS

Advance = Callable[[int], None]
_VERSION_TABLE = "alembic_version"
_CONTENTS = ("editions", "model_versions", "papers", "picks")


def write_backup(db: Database, path: Path, now: datetime, advance: Advance) -> Manifest:
    """Every table but the secret ones, as they all stood at one moment."""

    def reported(batches: Iterator[Sequence[Row]]) -> Iterator[Sequence[Row]]:
        for batch in batches:
            yield batch
            advance(len(batch))

    manifest = Manifest(revision=REVISIONS[-1], made_at=now)
    with writing_backup(path, manifest) as backup, db.read() as tx:
        if not db.file:
            tx.execution_options(isolation_level="REPEATABLE READ")
        for source in whole_schema().sorted_tables:
            if not source.info.get("secret"):
                rows = reported(read_rows(tx, source))
                backup.add_table(source.name, source.columns.keys(), rows)
    return manifest


def filled_tables(tx: Transaction) -> list[str]:
    """The tables that hold something to lose: our contents, and any of another program's.

    The rest is what a command notes in passing, such as the time of its last request.
    """
    foreign = set(inspect(tx).get_table_names()) - {_VERSION_TABLE, *whole_schema().tables}
    names = sorted(foreign | {name for name in _CONTENTS if inspect(tx).has_table(name)})
    return [
        name for name in names if tx.scalar(select(literal(1)).select_from(table(name)).limit(1))
    ]


def missing_from_database(tx: Transaction, backup: BackupReader) -> str | None:
    """What shows that this database does not continue the one that was backed up.

    Editions are never deleted. Picks and models can be, but hardly most of them at once.
    """
    tables = backup.manifest.tables
    if backup.manifest.rows and not filled_tables(tx):
        return "is empty"
    if (made_at := _latest_edition_time(backup)) and not tx.scalar(
        select(editions.c.id).where(editions.c.created_at == made_at).limit(1)
    ):
        return f"lacks the edition made on {made_at:%Y-%m-%d}"
    for name, noun in (("picks", "picks"), ("model_versions", "models")):
        rows = tx.scalar(select(func.count()).select_from(table(name))) or 0
        if name in tables and rows < tables[name].rows / 2:
            return f"has {rows:,} {noun} where the backup has {tables[name].rows:,}"
    return None


def _latest_edition_time(backup: BackupReader) -> datetime | None:
    if not (contents := backup.manifest.tables.get("editions")):
        return None
    with explaining_damage(backup.path):
        column = contents.columns.index("created_at")
        times = (row[column] for rows in backup.batches("editions") for row in rows)
        return max(map(datetime.fromisoformat, times), default=None)


def require_empty(db: Database, tx: Transaction) -> None:
    if filled := filled_tables(tx):
        raise InputError(
            f"The database {db.name} is not empty (it holds {', '.join(filled)}) and was left as "
            "it is. Restore into a new one: move it away, or point DATABASE_URL elsewhere."
        )


def require_known_schema(backup: BackupReader) -> None:
    if backup.manifest.revision not in REVISIONS:
        raise from_newer_release(backup.path)


def load_backup(db: Database, tx: Transaction, backup: BackupReader, advance: Advance) -> None:
    """Build the schema that the backup was made from, fill it, and migrate it to today's."""
    from alembic import command

    lock_until_commit(tx, "migrations")
    _lock_out_other_writers(tx)
    require_empty(db, tx)
    whole_schema().drop_all(tx)
    command.stamp(alembic_config(tx), "base")
    command.upgrade(alembic_config(tx), backup.manifest.revision)
    schema = MetaData()
    schema.reflect(tx)
    with explaining_damage(backup.path, IntegrityError, DataError):
        if unknown := backup.manifest.tables.keys() - (schema.tables.keys() - {_VERSION_TABLE}):
            raise ValueError(f"it has an unknown table, {min(unknown)}")
        for target in schema.sorted_tables:
            if contents := backup.manifest.tables.get(target.name):
                for rows in backup.batches(target.name):
                    write_rows(tx, target, contents.columns, rows)
                    advance(len(rows))
                _continue_numbering(tx, target)
    command.upgrade(alembic_config(tx), "head")


def _lock_out_other_writers(tx: Transaction) -> None:
    """Else a running service could add a row after the check, to be dropped with its table."""
    if tx.dialect.name == "postgresql":
        names = map(tx.dialect.identifier_preparer.quote, whole_schema().tables)
        tx.exec_driver_sql(f"LOCK TABLE {', '.join(names)}")


def _continue_numbering(tx: Transaction, target: Table) -> None:
    """A Postgres sequence does not notice rows that bring their own ids."""
    if tx.dialect.name == "postgresql" and (serial := target.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(target.name, serial.name)
        tx.execute(select(func.setval(sequence, func.max(serial))))
