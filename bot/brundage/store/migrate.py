"""Opening a database: migrations run by themselves, and a newer release's is left alone."""

from importlib.resources import files
from typing import TYPE_CHECKING

from sqlalchemy import inspect, text

from brundage.errors import StoreError
from brundage.store.database import Database, Transaction, lock_until_commit
from brundage.store.journal import use_wal
from brundage_migrations import REVISIONS

if TYPE_CHECKING:
    from alembic.config import Config


def open_database(url: str) -> Database:
    db = Database(url)
    try:
        with db.read() as tx:
            revision = _known_revision(db, tx)
        use_wal(db)
        if revision != REVISIONS[-1]:
            _upgrade(db)
    except BaseException:
        db.close()
        raise
    return db


def alembic_config(tx: Transaction) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(files("brundage_migrations")).replace("%", "%%"))
    return config


def _known_revision(db: Database, tx: Transaction) -> str | None:
    # Not `has_table`, whose cache on Postgres keeps the last 128 engines' types alive.
    if "alembic_version" not in inspect(tx).get_table_names():
        return None
    revision: str | None = tx.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in REVISIONS:
        raise StoreError(
            f"The database {db.name} is from a newer release of brundage (schema {revision}) "
            "and was left untouched. Upgrade brundage to use it."
        )
    return revision


def _upgrade(db: Database) -> None:
    from alembic import command

    with db.write() as tx:
        lock_until_commit(tx, "migrations")
        # Another process may have migrated while this one waited.
        if _known_revision(db, tx) != REVISIONS[-1]:
            command.upgrade(alembic_config(tx), "head")
