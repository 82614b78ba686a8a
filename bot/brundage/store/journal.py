"""SQLite's write-ahead log, which lets readers and a writer overlap."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from brundage.errors import StoreError
from brundage.store.database import Database

# Changing the mode fails at once if the database is busy, so processes take a lock first.
_LOCK = "journal mode"


def use_wal(db: Database) -> None:
    if db.file and _pragma(db, "journal_mode") != "wal":
        with db.waiting_for(_LOCK, time.sleep):
            _pragma(db, "journal_mode = WAL")


@contextmanager
def without_wal(db: Database) -> Iterator[None]:
    """For one huge transaction: the log would hold it all again, and slow down as it grows.

    A rollback journal is as safe. If the process is killed, the next one puts the log back.
    """
    if not db.file:
        yield
        return
    with db.waiting_for(_LOCK, time.sleep):
        # It is refused while another process has the file open, which only costs time.
        with suppress(StoreError):
            _pragma(db, "journal_mode = DELETE")
        yield
    use_wal(db)


def _pragma(db: Database, setting: str) -> str:
    with db.explaining_failures(), db.engine.connect() as connection:
        return str(connection.exec_driver_sql(f"PRAGMA {setting}").scalar())
