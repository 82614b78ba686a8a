"""A clock that was once ahead, and has been set right."""

import threading
from datetime import UTC, date, datetime, timedelta

import pytest

from brundage.service.run import _schedule
from brundage.service.timetable import Job, Outcome, record
from brundage.trends.due import weekly_is_due
from tests.support.clock import FakeClock
from tests.support.loopback import Reply
from tests.support.service import Service
from tests.support.titles import Titles, week


@pytest.mark.parametrize("days_ahead", [2, 365])
@pytest.mark.slow
def test_the_service_posts_every_day_afterwards(bot, arxiv, mastodon, days_ahead):
    arxiv.clock = mastodon.clock = true = FakeClock(datetime(2026, 3, 9, 12, tzinfo=UTC))
    bot.clock.time = true.time
    with Service(bot) as service:
        for day in range(9, 14):
            for hour in (5, 9, 12):
                true.time = max(true.time, datetime(2026, 3, day, hour, tzinfo=UTC))
                bot.clock.time = true.time + timedelta(days_ahead if day == 10 else 0)
                service.tick()
            assert len(mastodon.posts) == 4 * (day - 8), date(2026, 3, day)
        assert not service.watch.report().troubles


def test_ticks_go_by_elapsed_time(bot):
    bot.configure(service={"tick_seconds": 0.1})
    bot.clock.time = datetime.now(UTC) + timedelta(days=2)
    ticks, patience = [], threading.Timer(20, bot.clock.stopping.set)

    def lane():
        ticks.append(bot.clock.now())
        bot.clock.advance(days=-2)
        if len(ticks) == 3:
            bot.clock.stopping.set()

    patience.start()
    with bot.context() as context:
        _schedule(context, lane)
    patience.cancel()
    assert len(ticks) == 3


@pytest.mark.parametrize("weeks_ahead", [1, 52])
def test_buzzwords_go_on_after_a_weekly_run_in_the_future(bot, arxiv, weeks_ahead):
    arxiv.history.clear()
    bot.configure(feeds={"main": {"weekly": True}})
    titles = Titles().ordinary(range(11)).plant("Mamba", {9: 20}).plant("Jamba", {10: 20}).papers
    bot.store(paper for paper in titles if paper.day < week(10))

    def on_tuesday_of(number):
        bot.clock.time = datetime.combine(week(number), datetime.min.time(), UTC) + timedelta(1)

    on_tuesday_of(10)
    assert "Mamba" in bot.run("weekly").out
    on_tuesday_of(10 + weeks_ahead)
    bot.run("weekly", expect=None)
    bot.store(paper for paper in titles if paper.day >= week(10))
    on_tuesday_of(11)
    with bot.context() as context:
        assert weekly_is_due(context)
    assert "Jamba" in bot.run("weekly").out


def test_a_week_that_the_clock_ended_early_has_its_buzzwords_later(bot, arxiv):
    arxiv.history.clear()
    bot.configure(feeds={"main": {"weekly": True}})
    titles = Titles().ordinary(range(11)).plant("Jamba", {10: 20}).papers
    so_far = [paper for paper in titles if paper.day < week(10)]
    bot.store([*so_far, next(paper for paper in titles if paper.day == week(10))])
    bot.clock.time = datetime.combine(week(11), datetime.min.time(), UTC) + timedelta(1)
    bot.run("weekly", expect=None)
    bot.store(titles)
    with bot.context() as context:
        assert weekly_is_due(context)


def test_a_pause_that_arxiv_asked_for_in_the_future_moves_no_later_poll(bot, arxiv, mastodon):
    arxiv.clock = mastodon.clock = true = FakeClock(bot.clock.time)
    arxiv.oai_down = arxiv.search_down = Reply("Rate exceeded", 429, {"Retry-After": "3600"})
    bot.clock.advance(days=365)
    bot.run("serve", "--once", expect=1)
    arxiv.oai_down = arxiv.search_down = None
    for hours in (0, 18):
        true.advance(hours=hours)
        bot.clock.time = true.time
        bot.run("serve", "--once")
    assert len(mastodon.posts) == 8


def test_a_sync_that_last_worked_in_the_future_is_not_excused_for_ever(bot, arxiv):
    bot.run("serve", "--once")
    with bot.context() as context:
        bot.clock.advance(days=365)
        record(context, Job.SYNC, Outcome("done", succeeded=True))
        bot.clock.advance(days=-365)
        record(context, Job.SYNC, Outcome("failed", "The key is refused."))
    assert "The sync job failed" in bot.run("status", "--check", expect=1).out


def test_picks_dated_ahead_are_mended_and_a_clock_that_is_behind_redates_none(bot, arxiv):
    def picked_on():
        return bot.run("picks", "list", "me", "--json").objects[0]["date"]

    best = bot.run("daily", "--json").objects[0]["id"]
    bot.clock.advance(days=365)
    bot.run("picks", "add", "me", best, "--no-fetch")
    bot.clock.advance(days=-365)
    bot.run("daily")
    assert picked_on() == "2026-03-03"
    bot.clock.advance(days=-3000)
    bot.run("picks", "sync", expect=None)
    assert picked_on() == "2026-03-03"
