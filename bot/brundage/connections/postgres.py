"""`psycopg`, with connecting and each statement bounded in time.

All limits are the client's own. A pooler refuses start-up options such as `statement_timeout`, and
a server that has frozen would not enforce them.
"""

import time
from typing import Any

import psycopg

from brundage.connections.deadline import Cutoff

CONNECT_SECONDS = 10
# Room for a migration's slowest statement, or for waiting while another worker migrates.
STATEMENT_SECONDS = 600
# These notice within a minute that the host has gone. The database's URL may set others.
_LIBPQ_OPTIONS: dict[str, Any] = {
    "connect_timeout": CONNECT_SECONDS,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


class _BoundedConnection(psycopg.Connection[Any]):
    """A pooler, or the host of a frozen server, still answers keepalives."""

    def wait(self, *arguments: Any, **options: Any) -> Any:
        start = time.monotonic()
        try:
            return super().wait(*arguments, **{"timeout": STATEMENT_SECONDS, **options})
        except psycopg.OperationalError:
            if time.monotonic() - start < STATEMENT_SECONDS:
                raise
            self.pgconn.finish()
            raise psycopg.OperationalError(f"no answer within {STATEMENT_SECONDS} s") from None


def connect(*arguments: Any, **options: Any) -> psycopg.Connection[Any]:
    with Cutoff(2 * CONNECT_SECONDS):  # For the look-up of the host, which libpq's limit omits.
        return _BoundedConnection.connect(*arguments, **_LIBPQ_OPTIONS | options)
