"""Connections and transactions, alike on SQLite and Postgres."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, OperationalError

from brundage.config.database import sqlite_file
from brundage.errors import ConfigError, StoreError
from brundage.logs import redact
from brundage.store.postgres_locks import PostgresLocks
from brundage.text.cleaning import one_line

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

Transaction = Connection
T = TypeVar("T")

BUSY_SECONDS = 60
_IDS_PER_QUERY = 2000


class Database:
    """`brundage.store.migrate.open_database` gives one whose schema is up to date."""

    def __init__(self, url: str) -> None:
        self.file = sqlite_file(url)
        self.engine = _sqlite_engine(self.file) if self.file else _postgres_engine(url)
        self.name = str(self.file or self.engine.url.set(drivername="postgres", query={}))
        self._postgres_locks = PostgresLocks(self.engine)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with self.explaining_failures(), self.engine.connect() as tx:
            if self.file:
                tx.exec_driver_sql("BEGIN")
            yield tx

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Commits at the end. Keep it short: on SQLite, other writers wait for it."""
        with self.explaining_failures(), self.engine.begin() as tx:
            if self.file:
                # A reader that later starts to write fails at once instead of waiting its turn.
                tx.exec_driver_sql("BEGIN IMMEDIATE")
            yield tx

    @contextmanager
    def exclusive(self, name: str) -> Iterator[bool]:
        """Try a lock that all workers share, without waiting. It ends with its process."""
        if self.file:
            from filelock import FileLock, Timeout

            file_lock = FileLock(Path(f"{self.file}-locks", f"{_lock_key(name):08x}"))
            try:
                file_lock.acquire(blocking=False)
            except Timeout:
                yield False
                return
            try:
                yield True
            finally:
                file_lock.release()
        else:
            with self.explaining_failures():
                mine = self._postgres_locks.acquire(_lock_key(name))
            try:
                yield mine
            finally:
                if mine:
                    self._postgres_locks.release(_lock_key(name))

    def confirm_locks(self) -> None:
        """Raise if a broken connection has let another worker take this one's locks."""
        with self.explaining_failures():
            self._postgres_locks.confirm()

    @contextmanager
    def waiting_for(self, name: str, sleep: Callable[[float], None]) -> Iterator[None]:
        """Hold the lock of `exclusive`, however long it takes to come free."""
        while True:
            with self.exclusive(name) as mine:
                if mine:
                    yield
                    return
            sleep(0.05)

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            # A broken constraint or bad SQL is a bug; a bare DatabaseError is a damaged file.
            denied = getattr(error.orig, "sqlstate", None) in ("42501", "25006")
            if not (
                denied
                or error.connection_invalidated
                or type(error) in (OperationalError, DatabaseError)
            ):
                raise
            cause = redact(one_line(str(error.orig)))
            raise StoreError(f"Cannot use the database {self.name}: {cause}") from None

    def close(self) -> None:
        self.engine.dispose()


def lock_until_commit(tx: Transaction, name: str) -> None:
    """Wait for other write transactions that gave this name. SQLite's writers always do."""
    if tx.dialect.name == "postgresql":
        tx.execute(select(func.pg_advisory_xact_lock(1 << 32 | _lock_key(name))))


def upsert(tx: Transaction, table: Table) -> "postgresql.Insert | sqlite.Insert":
    """An insert that has `on_conflict_do_update` and `on_conflict_do_nothing`."""
    if tx.dialect.name == "postgresql":
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table)
    from sqlalchemy.dialects import sqlite

    return sqlite.insert(table)


def put(tx: Transaction, table: Table, **row: Any) -> None:
    """Insert a row, or set these columns of the row that has its primary key."""
    keys = list(table.primary_key)
    tx.execute(upsert(tx, table).values(row).on_conflict_do_update(index_elements=keys, set_=row))


def in_chunks(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces small enough for one `IN (...)`."""
    for start in range(0, len(values), _IDS_PER_QUERY):
        yield values[start : start + _IDS_PER_QUERY]


def _lock_key(name: str) -> int:
    return zlib.crc32(name.encode())


def _sqlite_engine(file: Path) -> Engine:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)  # It will hold logins and people's reading lists.
    except OSError as error:
        raise StoreError(f"Cannot create the database {file}: {error.strerror}.") from None
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def _enforce_foreign_keys(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgres_engine(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed is None or "@" in (parsed.host or ""):
        raise ConfigError(
            "Bad config: database.url must be postgres://user:password@host:port/name, "
            "with any @ in the password written %40."
        )
    engine = create_engine(
        parsed,
        # A prepared statement belongs to a connection, which a pooler shares among its clients.
        connect_args={"prepare_threshold": None},
        pool_pre_ping=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "do_connect")
    def _connect(_: object, __: object, arguments: list[Any], options: dict[str, Any]) -> object:
        from brundage.connections.postgres import connect

        return connect(*arguments, **options)

    return engine
