from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest

from brundage.errors import Interrupted, StoreError
from brundage.service import scheduled, timetable
from brundage.service.scheduled import DONE, outcome_of, perform, site_folder
from brundage.store.editions import find_editions
from tests.support.fake_arxiv import EASTERN
from tests.support.loopback import Reply
from tests.support.service import Service

pytestmark = pytest.mark.slow

HOUR = timedelta(hours=1)


def eastern(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=EASTERN).astimezone(UTC)


def edition_days(service):
    with service.context.db.read() as tx:
        return [stored.edition.day.day for stored in reversed(find_editions(tx, kind="daily"))]


def test_the_daily_job_runs_at_the_start_and_then_at_its_time_in_its_zone(bot, arxiv):
    bot.configure(service={"daily": "0 8 * * 1-5", "timezone": "europe/berlin"})
    with Service(bot) as service:
        service.run_for(HOUR, hours=24)
        assert service.starts_of("daily") == [eastern(3, 7), datetime(2026, 3, 4, 7, tzinfo=UTC)]
        assert edition_days(service) == [3, 4]


def test_it_looks_again_until_the_papers_appear(bot, arxiv):
    bot.configure(service={"daily": "0 22 * * *", "look_again_minutes": 15})
    bot.clock.time = eastern(3, 19)
    with Service(bot) as service:
        service.run_for(hours=6)
        assert service.starts_of("daily")[1:] == [eastern(3, 22, m) for m in (0, 15, 30)]
        assert edition_days(service) == [3, 4]


def test_on_a_holiday_it_looks_ever_less_often_and_raises_no_alarm(bot, arxiv, inbox):
    bot.clock.time = eastern(4, 22, 45)
    with Service(bot) as service:
        service.run_for(timedelta(minutes=20), hours=12)
        gaps = [later - earlier for earlier, later in pairwise(service.starts_of("daily"))]
        assert gaps == sorted(gaps)
        assert (gaps[0], gaps[-1]) == (timedelta(minutes=20), timedelta(minutes=140))
    assert bot.run("status", "--check").out.startswith("Status: no announcement")
    assert not inbox.alerts


def test_a_restart_repeats_no_run_and_makes_up_a_missed_one(bot, arxiv):
    with Service(bot) as service:
        service.tick()
    with Service(bot) as service:
        service.tick()
        assert not service.starts_of("daily")
    bot.clock.advance(days=7)
    with Service(bot) as service:
        service.tick()
        assert edition_days(service) == [3, 10]


def test_arxivs_request_for_a_long_pause_is_honoured(bot, arxiv):
    arxiv.oai_down = arxiv.search_down = Reply("Rate exceeded", 429, {"Retry-After": 7200})
    with Service(bot) as service:
        service.run_for(hours=2.5)
        first, second = service.starts_of("daily")
        assert second - first >= 2 * HOUR


def test_a_job_with_a_bug_stops_no_other(bot, arxiv):
    def broken_site(context, job):
        return outcome_of(lambda: 1 / 0) if job == "site" else perform(context, job)

    with Service(bot, broken_site) as service:
        service.tick()
        assert edition_days(service) == [3]
    assert "The site job failed: It met a bug" in bot.run("status", "--check", expect=1).out


def test_a_job_that_was_stopped_stays_due(bot, arxiv):
    def stopped(context, job):
        raise Interrupted

    with Service(bot, stopped) as service:
        service.tick()
        assert timetable.is_due(service.context, timetable.Job.DAILY)


def test_no_job_starts_while_its_outcome_could_not_be_kept(bot, arxiv, monkeypatch):
    def full_disk():
        raise StoreError("database or disk is full")

    with Service(bot) as service:
        monkeypatch.setattr(service.context.db, "write", full_disk)
        service.run_for(hours=1)
        assert not service.started
        assert not service.watch.report().working


def test_a_run_recorded_far_in_the_future_holds_nothing_up(bot, arxiv):
    bot.clock.advance(days=400)
    with Service(bot, lambda *_: DONE) as service:
        service.tick()
    bot.clock.advance(days=-400)
    with Service(bot) as service:
        service.tick()
        assert edition_days(service) == [3]


def test_the_second_worker_leaves_a_running_job_to_the_first(any_bot):
    def first_is_busy(context, job):
        if job == "daily":
            second.worker.run_jobs()
        return DONE

    with Service(any_bot, first_is_busy) as first, Service(any_bot, lambda *_: DONE) as second:
        first.tick()
        second.tick()
        assert len(first.starts_of("daily")) == 1
        assert {job for job, _ in second.started} == {"site"}


def test_buzzwords_wait_until_their_whole_week_was_polled(bot, arxiv):
    bot.configure(feeds={"main": {"weekly": True}})
    arxiv.oai_down = arxiv.search_down = Reply(status=503)
    with Service(bot, lambda c, job: DONE if job == "weekly" else perform(c, job)) as service:
        service.run_for(hours=1)
        assert not service.starts_of("weekly")
        arxiv.oai_down = None
        service.run_for(hours=2)
        assert len(service.starts_of("weekly")) == 1


def test_the_outbox_is_retried_ever_less_often_and_arxiv_is_left_alone(bot, arxiv, mastodon):
    mastodon.faults.extend([Reply(status=503)] * 4)
    with Service(bot) as service:
        service.run_for(timedelta(seconds=30), minutes=10)
        gaps = [(b - a).total_seconds() for a, b in pairwise(service.starts_of("deliver"))]
        assert gaps == sorted(gaps)
        assert gaps[0] < gaps[-1]
        assert len(service.starts_of("daily")) == 1
    assert [len(thread) for thread in mastodon.threads()] == [4]


def test_no_retry_runs_beside_retraining(bot, arxiv, mastodon, monkeypatch):
    monkeypatch.setattr(scheduled, "retrain_is_due", lambda _: True)
    mastodon.faults.append(Reply(status=503))

    def retry_meanwhile(context, job):
        if job == "retrain":
            service.worker.run_outbox()
        return perform(context, job) if job in ("daily", "deliver") else DONE

    with Service(bot, retry_meanwhile) as service:
        service.worker.run_jobs()
        assert service.starts_of("retrain")
        assert not service.starts_of("deliver")
        service.worker.run_outbox()
    assert len(mastodon.posts) == 4


def test_a_failed_retry_is_no_trouble_once_its_posts_are_out(bot, arxiv, mastodon, inbox):
    mastodon.faults.append(Reply(status=503))
    killed = timetable.Outcome("failed", "Its process was killed.")
    with Service(bot, lambda c, job: killed if job == "deliver" else perform(c, job)) as service:
        service.tick()
        bot.run("outbox", "send")
        service.tick()
    assert inbox.titles == [
        "trouble with the deliver job",
        "the trouble with the deliver job is over",
    ]


@pytest.mark.parametrize("review", [False, True])
def test_the_site_follows_each_published_edition(bot, arxiv, review):
    bot.configure(feeds={"main": {"review": review}})
    with Service(bot) as service:
        service.tick()
        with service.context.db.read() as tx:
            (stored,) = find_editions(tx, first=date(2026, 3, 3))
        front_page = site_folder(service.context.settings) / "index.html"
        paper = stored.edition.chosen[0].paper
        if review:
            assert paper.id not in front_page.read_text()
            bot.run("outbox", "approve", stored.id)
            service.tick()
        assert paper.id in front_page.read_text()
        refreshes = len(service.starts_of("site"))
        service.run_for(hours=1)
        assert len(service.starts_of("site")) == refreshes
