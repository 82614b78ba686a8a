"""A process's locks on Postgres, in a form that also holds behind a transaction pooler.

A pooler lends out a connection for one transaction, so a lock that belongs to the session would
pass to other clients. These belong to one transaction that stays open while any is held. All of
them share it, since a pool is small. Each has a savepoint, and ends when that is rolled back.
"""

import threading
from contextlib import suppress

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DBAPIError

# Hosts end a transaction that lies idle, so it is kept busy.
_HEARTBEAT_SECONDS = 1
# Without heartbeats for this long, the worker's machine is gone, and Postgres frees its locks.
_FREE_WHEN_SILENT = "SET LOCAL idle_in_transaction_session_timeout = '90s'"


class PostgresLocks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._mutex = threading.RLock()
        self._connection: Connection | None = None
        self._closed = threading.Event()
        self._failure: DBAPIError | None = None
        # Savepoints end in reverse order, so a released lock lasts until the later ones end.
        self._savepoints: list[int] = []
        self._held: set[int] = set()

    def acquire(self, key: int) -> bool:
        with self._mutex:
            try:
                self.confirm()
                if key in self._held or not (key in self._savepoints or self._try_lock(key)):
                    return False
                self._held.add(key)
                return True
            finally:
                self._unwind()

    def release(self, key: int) -> None:
        with self._mutex:
            self._held.remove(key)
            self._unwind()

    def confirm(self) -> None:
        """Raise if the connection, and with it every lock, was lost."""
        with self._mutex:
            self._execute("SELECT 1")
            if self._failure:
                raise self._failure

    def _try_lock(self, key: int) -> bool:
        connection = self._connection or self._connect()
        try:
            connection.exec_driver_sql(f"SAVEPOINT lock_{key}")
            self._savepoints.append(key)
            return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(key))))
        except DBAPIError as error:
            self._failure = error
            raise

    def _connect(self) -> Connection:
        self._connection, self._closed = self._engine.connect(), threading.Event()
        self._connection.exec_driver_sql(_FREE_WHEN_SILENT)
        threading.Thread(target=self._beat, args=[self._closed], daemon=True).start()
        return self._connection

    def _beat(self, closed: threading.Event) -> None:
        while not closed.wait(_HEARTBEAT_SECONDS):
            with self._mutex:
                self._execute("SELECT 1")

    def _unwind(self) -> None:
        while self._savepoints and self._savepoints[-1] not in self._held:
            name = f"lock_{self._savepoints.pop()}"
            self._execute(f"ROLLBACK TO {name}; RELEASE {name}")
        if self._connection and not self._savepoints:
            self._closed.set()
            with suppress(DBAPIError):
                self._connection.close()
            self._connection = self._failure = None

    def _execute(self, statement: str) -> None:
        if self._connection and not self._failure:
            try:
                self._connection.exec_driver_sql(statement)
            except DBAPIError as error:
                self._failure = error
