"""Behind a pooler, each transaction may run on another connection, shared with other workers."""

import subprocess
import time
from contextlib import ExitStack

import pytest

from brundage.clock import Clock
from tests.support.bot import Bot
from tests.support.editions import queue
from tests.support.fake_mastodon import FakeMastodon
from tests.support.pgbouncer import pooled_database
from tests.support.posting import WHOLE, connect, send, starts, states


@pytest.fixture
def bot(tmp_path, postgres):
    with pooled_database(postgres) as url:
        yield Bot(tmp_path / "bot", url)


def is_free(context, name):
    with context.db.exclusive(name) as mine:
        return mine


def test_daily_runs_day_after_day(world):
    for day in sorted({record.paper.day for record in world.arxiv.history})[:2]:
        assert len(world.daily(day).objects) == 12


def test_locks_exclude_each_other_and_may_end_in_any_order(bot):
    with bot.context() as one, bot.context() as other, ExitStack() as first:
        assert first.enter_context(one.db.exclusive("first"))
        with one.db.exclusive("second"):
            assert not is_free(one, "first")
            assert not is_free(other, "first")
            first.close()
            assert is_free(one, "first")
            assert not is_free(other, "second")
        assert is_free(other, "first")
        assert is_free(other, "second")


def test_second_worker_repeats_nothing(bot, mastodon):
    mastodon.honours_keys = False
    mastodon.faults.extend([None, lambda: send(bot) and None])
    queue(bot)
    send(bot)
    assert starts(mastodon.texts) == WHOLE


def test_more_channels_than_pooled_connections(bot):
    connect(bot, **{f"c{number}": {"kind": "console"} for number in range(6)})
    queue(bot)
    send(bot)
    assert states(bot) == ["sent"] * 24


def test_worker_that_lost_its_lock_sends_no_more(bot, mastodon):
    def cut_off():
        with bot.context() as context, context.db.read() as tx:
            holders = (
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
            )
            tx.exec_driver_sql(holders)

    mastodon.faults.append(cut_off)
    queue(bot)
    assert "Cannot use the database" in send(bot, expect=1).err
    assert len(mastodon.posts) == 1
    send(bot)
    assert starts(*mastodon.threads()) == WHOLE


@pytest.mark.slow
def test_lock_outlasts_the_poolers_limit_on_idle_transactions(tmp_path, postgres):
    with pooled_database(postgres, idle_transaction_timeout=2) as url:
        bot = Bot(tmp_path, url)
        with bot.context() as one, bot.context() as other, one.db.exclusive("job"):
            time.sleep(3)
            assert not is_free(other, "job")


@pytest.mark.slow
def test_lock_ends_with_its_process(bot):
    bot.clock = Clock()
    with FakeMastodon() as fake:
        connect(bot, net=fake.settings)
        queue(bot)
        fake.faults.extend([None, lambda: worker.kill() or (worker.wait() and "lost reply")])
        with subprocess.Popen(bot.command("outbox", "send")) as worker:
            assert worker.wait() == -9
        send(bot)
        assert starts(*fake.threads()) == WHOLE


@pytest.mark.slow
def test_migrations_backup_and_restore(bot, postgres, tmp_path):
    migrations = [subprocess.Popen(bot.command("migrate")) for _ in range(2)]
    assert [process.wait() for process in migrations] == [0, 0]
    queue(bot)
    bot.run("backup", tmp_path / "backup.zip")
    with pooled_database(postgres) as url:
        restored = Bot(tmp_path / "restored", url)
        restored.run("restore", tmp_path / "backup.zip")
        assert states(restored) == ["pending"] * 4
