"""A Postgres that stops answering ends the command with a clear error, behind a pooler too."""

import os
import signal
import socket
from contextlib import ExitStack, closing

import pytest

from brundage.connections import postgres as bounded
from brundage.errors import StoreError
from brundage.store.database import Database
from tests.support.bot import Bot
from tests.support.pgbouncer import pooled_database

pytestmark = pytest.mark.timeout(60)


@pytest.fixture(params=["direct", "pooler"])
def db(request, postgres):
    with ExitStack() as stack:
        pooled = request.param == "pooler"
        url = stack.enter_context(pooled_database(postgres)) if pooled else postgres.new_database()
        yield stack.enter_context(closing(Database(url.replace("postgres:", "postgresql:"))))


def test_a_frozen_server_is_given_up_and_the_next_connection_works(db, monkeypatch):
    with ExitStack() as thaw, pytest.raises(StoreError, match="no answer"), db.write() as tx:  # noqa: PT012
        server = tx.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        thaw.callback(os.kill, server, signal.SIGCONT)
        os.kill(server, signal.SIGSTOP)
        thaw.enter_context(monkeypatch.context()).setattr(bounded, "STATEMENT_SECONDS", 0.2)
        tx.exec_driver_sql("SELECT 1")
    with db.read() as tx:
        assert tx.exec_driver_sql("SELECT 1").scalar() == 1


def test_the_connection_is_probed_so_that_a_vanished_host_is_noticed(db):
    with db.read() as tx, socket.socket(fileno=os.dup(tx.connection.fileno())) as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) <= 60


def test_a_look_up_that_hangs_is_given_up(tmp_path, monkeypatch, hanging_resolver):
    monkeypatch.setattr(bounded, "CONNECT_SECONDS", 0.1)
    bot = Bot(tmp_path, "postgres://bot@localhost/papers")
    assert "look-up timed out" in bot.run("migrate", expect=1).err
