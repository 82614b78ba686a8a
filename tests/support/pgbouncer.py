"""Debian's PgBouncer in transaction mode, in front of the tests' Postgres."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.needs import missing_program
from tests.support.postgres import free_port

_CONFIG = """
[databases]
* = host=127.0.0.1 port={server_port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
pool_mode = transaction
default_pool_size = 4
"""


@contextmanager
def pooled_database(postgres, **options):
    """The URL of a new database, by way of the pooler."""
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        missing_program("PgBouncer is not installed (on Debian: apt-get install pgbouncer)")
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="brundage-pgbouncer-") as folder:
        if user:
            shutil.chown(folder, user)
        config = _CONFIG.format(server_port=postgres.port, port=port)
        config += "".join(f"{name} = {value}\n" for name, value in options.items())
        Path(folder, "pgbouncer.ini").write_text(config)
        Path(folder, "users.txt").write_text(f'"bot" "{postgres.PASSWORD}"\n')
        command = [program, "--quiet", "pgbouncer.ini"]
        with subprocess.Popen(command, user=user, cwd=folder) as pooler:
            try:
                _wait_for(pooler, port)
                yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
            finally:
                pooler.kill()


def _wait_for(pooler, port):
    while pooler.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.01)
    raise RuntimeError("PgBouncer did not start")
