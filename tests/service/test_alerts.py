from datetime import date, timedelta

import pytest

from brundage.errors import StoreError
from brundage.service.scheduled import DONE, perform
from tests.support.fake_curators import FakeDailyPapers
from tests.support.loopback import Reply
from tests.support.service import Inbox, Service


@pytest.mark.slow
def test_an_outage_is_told_once_and_its_end_once_across_restarts(bot, arxiv, inbox):
    for reply in (Reply(status=429), Reply("<html>")):
        arxiv.oai_down = arxiv.search_down = reply
        with Service(bot) as service:
            service.run_for(hours=1)
    assert (inbox.titles, inbox.heartbeats) == (["trouble with arXiv"], 0)
    assert "429" in inbox.alerts[0]["message"]
    arxiv.oai_down = None
    with Service(bot) as service, Service(bot) as second:
        service.run_for(hours=3)
        second.tick()
    assert (inbox.titles[1:], inbox.heartbeats) == (["the trouble with arXiv is over"], 1)


def test_a_mended_channel_resumes_by_itself(bot, arxiv, mastodon, inbox):
    mastodon.revoked = True
    with Service(bot) as service:
        service.run_for(hours=1)
        mastodon.revoked = False
        service.run_for(hours=1)
    assert inbox.titles == ["trouble with channel fedi", "the trouble with channel fedi is over"]
    assert mastodon.TOKEN not in str(inbox.alerts)
    assert len(mastodon.posts) == 4


def test_a_recipient_that_was_down_is_told_later_and_the_other_not_again(bot, inbox):
    with Inbox() as other:
        bot.configure(alerts={"urls": inbox.settings["urls"] + other.settings["urls"]})
        bot.run("daily", expect=1)
        other.down = True
        failed = bot.run("status", "--alert", expect=1)
        other.down = False
        bot.run("status", "--alert")
    assert inbox.titles == other.titles == ["trouble with arXiv"]
    assert "URL 2 of alerts.urls" in failed.err
    assert Inbox.TOKEN not in failed.err


def test_a_failing_database_is_told_without_its_help(bot, arxiv, inbox, monkeypatch):
    def gone():
        raise StoreError("Cannot use the database at a.private.host")

    with Service(bot) as service:
        with monkeypatch.context() as patch:
            patch.setattr(service.context.db, "read", gone)
            patch.setattr(service.context.db, "write", gone)
            service.run_for(hours=1)
            assert "private" not in service.watch.report().as_json()
        service.run_for(minutes=15)
        assert service.watch.report().condition == "well"
    assert inbox.titles == ["trouble with the database", "the trouble with the database is over"]


def test_a_curator_who_falls_silent_is_told_of_until_they_pick_again(bot, arxiv, inbox):
    picked = {date(2026, 3, 2): [arxiv.history[0].paper.id]}
    bot.configure(
        alerts={"silent_curator_days": 3},
        curators={"daily-papers": {"daily_papers": True, "first_sync_days": 3}},
    )
    with FakeDailyPapers(bot.clock, picked) as curator:
        curator.serve(bot)
        with Service(bot, lambda c, job: perform(c, job) if job == "sync" else DONE) as service:
            service.run_for(timedelta(days=1), days=2)
            assert not inbox.alerts
            service.run_for(timedelta(days=1), days=3)
            assert inbox.titles == ["trouble with curator daily-papers"]
            picked[bot.clock.now().date()] = [arxiv.history[1].paper.id]
            service.run_for(timedelta(days=1), days=1)
    assert inbox.titles[1:] == ["the trouble with curator daily-papers is over"]


def test_a_failing_sync_is_shown_at_once_and_is_trouble_after_two_days(bot, arxiv, inbox):
    bot.configure(curators={"daily-papers": {"daily_papers": True, "first_sync_days": 1}})
    with FakeDailyPapers(bot.clock, {}) as curator:
        curator.serve(bot)
        with Service(bot, lambda c, job: perform(c, job) if job == "sync" else DONE) as service:
            service.tick()
            curator.faults = dict.fromkeys(range(999), Reply(status=404))
            service.run_for(timedelta(days=1), days=1)
            assert "(failed)" in bot.run("status", "--check").out
            service.run_for(timedelta(days=1), days=1)
    assert inbox.titles == ["trouble with the sync job"]


def test_a_test_alert_arrives(bot, inbox):
    bot.run("status", "--test-alert")
    assert inbox.titles == ["a test"]


def test_a_bad_url_is_named_by_its_place_and_never_shown(bot):
    bot.configure(alerts={"urls": ["nonsense://hush-hush-token"]})
    error = bot.run("status", "--test-alert", expect=2).err
    assert "URL 1 of alerts.urls" in error
    assert "hush" not in error
