"""No post is repeated, lost or out of order, whatever goes wrong. `make faults` runs 1,000 each."""

import os
import subprocess
from contextlib import ExitStack, closing, contextmanager

import pytest

from brundage.clock import Clock
from brundage.posting.read_back import ReadBack
from tests.posting.listing_schedules import play_week
from tests.posting.schedules import Schedules
from tests.support.bot import Bot
from tests.support.editions import queue
from tests.support.fake_chats import CHATS
from tests.support.pgbouncer import pooled_database
from tests.support.posting import FAKES, WHOLE, connect, starts, states

SCHEDULES = int(os.environ.get("FAULT_SCHEDULES", 10))
# A week of daily runs takes as long as this many schedules.
SCHEDULES_A_WEEK = 10
KINDS = FAKES | CHATS


@pytest.fixture(params=["sqlite", "postgres", "pooler"])
def new_bot(request, tmp_path_factory):
    """Makes a bot with an empty database."""

    @contextmanager
    def make():
        with ExitStack() as stack:
            url = None
            if request.param != "sqlite":
                postgres = request.getfixturevalue("postgres")
                stack.callback(postgres.drop_databases)
                pooled = request.param == "pooler"
                url = (
                    stack.enter_context(pooled_database(postgres))
                    if pooled
                    else postgres.new_database()
                )
            yield Bot(tmp_path_factory.mktemp("bot"), url)

    return make


def play(bot, kind, seeds):
    with KINDS[kind](bot.clock) as fake:
        connect(bot, net=fake.settings | ({"monthly_cap": 1000} if kind == "x" else {}))
        bot.configure(outbox={"max_age_hours": 100})
        with bot.context() as context, closing(Schedules(context, fake)) as schedules:
            for seed in seeds:
                schedules.play(seed)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_thread_survives_its_faults(new_bot, kind):
    with new_bot() as bot:
        play(bot, kind, range(SCHEDULES))


@pytest.mark.slow
def test_every_paper_survives_its_week(new_bot):
    for seed in range(max(SCHEDULES // SCHEDULES_A_WEEK, 1)):
        with new_bot() as bot:
            play_week(bot, seed)


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_schedules(bot, kind):
    play(bot, kind, range(5000, 5003))


@pytest.mark.slow
@pytest.mark.parametrize("kind", FAKES)
def test_schedules_fail_without_the_look_up(bot, kind, monkeypatch):
    monkeypatch.setattr(ReadBack, "post", lambda *_: None)
    with pytest.raises(AssertionError, match=r"seed|out of order"):
        play(bot, kind, range(25))


@pytest.mark.slow
@pytest.mark.parametrize("kind", FAKES)
def test_next_run_resumes_at_once_after_sigkill(any_bot, kind):
    any_bot.clock = Clock()
    with FAKES[kind]() as fake:
        fake.honours_keys = fake.refuses_duplicates = False
        connect(any_bot, net=fake.settings)
        queue(any_bot)

        def kill():
            worker.kill()
            worker.wait()
            return "lost reply"

        fake.faults.extend([None, kill])
        with subprocess.Popen(any_bot.command("outbox", "send")) as worker:
            assert worker.wait() == -9
        assert states(any_bot) == ["sent", "sending", "pending", "pending"]
        any_bot.run("outbox", "send")
        assert [starts(thread) for thread in fake.threads()] == [WHOLE]
