"""Backups of a bot that has been at work."""

import re
import shutil
import zipfile

import pytest

from tests.support.bot import Bot
from tests.support.fake_bluesky import FakeBluesky
from tests.support.fake_mastodon import FakeMastodon
from tests.support.fake_x import FakeX
from tests.support.rows import all_rows
from tests.support.service import Service


def successor(bot, folder, database_url=None):
    """The same settings and accounts, with a database of its own."""
    new = Bot(folder, database_url, bot.clock)
    new.configure(**bot.config)
    return new


def test_every_row_but_the_logins_goes_to_postgres_and_back(bot, arxiv, postgres, tmp_path):
    with FakeBluesky(bot.clock) as bluesky:
        bot.configure(channels={"sky": bluesky.settings}, feeds={"main": {"channels": ["sky"]}})
        with Service(bot) as service:
            service.tick()
            bot.run("backup", tmp_path / "first.zip")
    on_postgres = successor(bot, tmp_path / "postgres", postgres.new_database())
    on_postgres.run("restore", tmp_path / "first.zip")
    on_postgres.run("backup", tmp_path / "second.zip")
    back = successor(bot, tmp_path / "back")
    back.run("restore", tmp_path / "second.zip")

    original = all_rows(bot)
    (login,) = original["logins"]
    assert original["posts"]
    assert all_rows(on_postgres) == all_rows(back) == original | {"logins": []}
    with zipfile.ZipFile(tmp_path / "first.zip") as archive:
        contents = "".join(archive.read(name).decode() for name in archive.namelist())
    tokens = re.findall(r"[\w.-]{40,}", login)
    assert tokens
    assert not [secret for secret in (*tokens, bluesky.settings["password"]) if secret in contents]


@pytest.fixture(
    params=[
        FakeMastodon,
        pytest.param(FakeBluesky, marks=pytest.mark.slow),
        pytest.param(FakeX, marks=pytest.mark.slow),
    ]
)
def network(request, bot):
    with request.param(bot.clock) as fake:
        bot.configure(channels={"out": fake.settings}, feeds={"main": {"channels": ["out"]}})
        yield fake


def restored_a_day_behind(bot, tmp_path):
    bot.run("daily")
    bot.run("backup", tmp_path / "old.zip")
    bot.clock.advance(days=1)
    bot.run("daily")
    bot.clock.advance(hours=2)
    new = successor(bot, tmp_path / "new")
    new.run("restore", tmp_path / "old.zip")
    return new


def test_an_older_backup_posts_nothing_twice_and_goes_on(bot, arxiv, network, tmp_path):
    with Service(restored_a_day_behind(bot, tmp_path)) as service:
        service.tick()
        assert len(network.posts) == 8
        bot.clock.advance(days=2)
        service.tick()
    assert [len(thread) for thread in network.threads()] == [4, 4, 4]


def test_a_run_says_what_the_account_already_had(bot, arxiv, network, tmp_path):
    new = restored_a_day_behind(bot, tmp_path)
    assert "Not sent again: 4 posts that out already has." in new.run("daily").err


@pytest.mark.slow
def test_what_may_be_out_is_held_if_the_account_cannot_be_read(bot, arxiv, mastodon, tmp_path):
    new = restored_a_day_behind(bot, tmp_path)
    mastodon.readable = False
    with Service(new) as service:
        service.run_for(hours=1)
    assert len(mastodon.posts) == 8
    assert new.run("status").out.startswith("Status: posts held")


def test_an_empty_database_finds_todays_thread_on_the_account(bot, arxiv, network):
    bot.run("daily")
    shutil.rmtree(bot.folder / "data")
    bot.clock.advance(hours=2)
    with Service(bot) as service:
        service.tick()
    assert len(network.posts) == 4
    assert bot.run("status").out.startswith("Status: well")
