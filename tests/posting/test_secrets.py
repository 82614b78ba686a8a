"""The database's password. Each channel's own are tested with that channel."""

from urllib.parse import quote

import pytest

from tests.support.bot import Bot
from tests.support.editions import queue
from tests.support.postgres import free_port
from tests.support.posting import everything_shown

HALVES = ("first4f1c", "second9e2a")


def test_working_database_is_named_without_its_password(tmp_path, postgres):
    queue(bot := Bot(tmp_path, postgres.new_database()))
    shown = everything_shown(bot)
    assert f"127.0.0.1:{postgres.port}" in shown
    assert postgres.PASSWORD not in shown


@pytest.mark.parametrize(
    "url",
    [
        "postgres://bot:{quoted}@127.0.0.1:{port}/name",
        "postgres://bot@127.0.0.1:{port}/name?password={quoted}",
        "postgres://bot:{0}/{1}@127.0.0.1:{port}/name",
        "postgres://bot:{0}@{1}@127.0.0.1:{port}/name",
        "postgres://bot:{0}{1}@127.0.0.1:port/name",
        "mysql://bot:{quoted}@127.0.0.1:{port}/name",
    ],
)
def test_unusable_database_is_explained_without_its_password(tmp_path, url):
    url = url.format(*HALVES, quoted=quote("#".join(HALVES)), port=free_port())
    shown = everything_shown(Bot(tmp_path, url))
    assert "database" in shown
    assert not any(half in shown for half in HALVES)
