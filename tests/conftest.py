import gc
import os
import socket
import threading

import pytest
from hypothesis import HealthCheck, settings

from brundage.cli.main import GC_THRESHOLD
from tests.support.bot import Bot
from tests.support.needs import missing_program
from tests.support.postgres import postgres_programs, running_postgres

pytest_plugins = [
    "tests.support.posting",
    "tests.support.servers",
    "tests.support.trained",
    "tests.support.world",
]

settings.register_profile(
    "quick",
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz", settings.get_profile("quick"), max_examples=5000, derandomize=False
)
settings.load_profile("quick")
gc.set_threshold(GC_THRESHOLD)


@pytest.fixture(autouse=True)
def _no_settings_from_the_shell(monkeypatch):
    for name in list(os.environ):
        if name.startswith("BRUNDAGE_") or name in ("DATABASE_URL", "PORT", "DYNO"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres_programs():
        missing_program("Postgres is not installed (on Debian: apt-get install postgresql)")
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    yield postgres_server
    postgres_server.drop_databases()


@pytest.fixture
def bot(tmp_path):
    """A bot on SQLite."""
    return Bot(tmp_path / "bot")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def any_bot(request, tmp_path):
    """The test runs twice: with a bot on SQLite, and with one on Postgres."""
    on_postgres = request.param == "postgres"
    url = request.getfixturevalue("postgres").new_database() if on_postgres else None
    return Bot(tmp_path / "bot", url)


@pytest.fixture
def hanging_resolver(monkeypatch):
    """No look-up of a host's name is answered, or leaves this process."""
    ended = threading.Event()

    def hang(*_):
        ended.wait()
        raise socket.gaierror

    monkeypatch.setattr("_socket.getaddrinfo", hang)
    yield
    ended.set()
