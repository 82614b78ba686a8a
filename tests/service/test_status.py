from datetime import UTC, date, datetime, timedelta

import pytest

from brundage.domain import DailyEdition, Entry, Pick, Verdict
from brundage.store.editions import add_edition
from brundage.store.picks import save_picks
from tests.support.loopback import Reply
from tests.support.papers import generate_papers, weekdays
from tests.support.service import Service


def status(bot):
    (report,) = bot.run("status", "--json").objects
    return report


def test_a_new_bot_has_not_started_which_is_no_trouble(bot):
    assert bot.run("status", "--check").out.startswith("Status: not started")


def test_a_good_day_is_well_and_has_its_last_and_next_runs(bot, arxiv):
    with Service(bot) as service:
        service.tick()
    text = bot.run("status", "--check").out
    assert text.startswith("Status: well")
    assert "last Tue 2026-03-03 07:00 EST (done); next Tue 2026-03-03 22:45 EST" in text
    assert "last edition 2026-03-03, 3 papers" in text
    assert "4 sent, 0 pending" in text


@pytest.mark.parametrize(
    ("reply", "condition"),
    [
        (Reply("Rate exceeded", 429), "arxiv-refusing"),
        (Reply("<html>Welcome</html>"), "arxiv-garbled"),
        (lambda _: None, "arxiv-unreachable"),
    ],
)
def test_arxivs_failures_are_told_apart(bot, arxiv, reply, condition):
    arxiv.oai_down = arxiv.search_down = reply
    bot.run("daily", expect=1)
    assert status(bot)["status"] == condition
    bot.run("status", "--check", expect=1)


def test_a_holiday_is_no_trouble_until_it_lasts_too_long(bot, arxiv):
    arxiv.history = [record for record in arxiv.history if record.paper.day <= date(2026, 3, 3)]
    conditions = []
    for days in (0, 3, 3):
        bot.clock.advance(days=days)
        bot.run("daily")
        conditions.append(status(bot)["status"])
    assert conditions == ["well", "no-announcement", "no-papers"]


def test_a_paused_channel_is_shown_with_its_reason_and_without_its_token(bot, arxiv, mastodon):
    mastodon.revoked = True
    bot.run("daily", expect=1)
    text = bot.run("status").out
    assert text.startswith("Status: channel paused")
    assert "access token is invalid" in text
    assert mastodon.TOKEN not in text


def test_a_channel_that_keeps_failing_stalls_and_then_loses_posts(bot, arxiv, mastodon):
    mastodon.faults.extend([Reply(status=503)] * 9)
    conditions = []
    for hours in (0, 7, 31):
        bot.clock.advance(hours=hours)
        bot.run("daily", *["--no-poll"] * bool(hours), expect=1)
        conditions.append({finding["condition"] for finding in status(bot)["findings"]})
    assert conditions[:2] == [{"channel-retrying"}, {"channel-stalled"}]
    assert "posts-lost" in conditions[2]


def test_fridays_lost_posts_are_news_for_three_days_from_their_expiry(bot, arxiv, mastodon):
    mastodon.revoked = True
    bot.clock.time = datetime(2026, 3, 6, 18, tzinfo=UTC)
    bot.run("daily", expect=1)
    bot.clock.advance(days=4)
    bot.run("outbox", "send", expect=1)
    bot.clock.advance(days=2)
    assert "lost 4 posts" in bot.run("status").out
    bot.clock.advance(days=1)
    assert "lost 4 posts" not in bot.run("status").out


@pytest.mark.parametrize("by_service", [True, False])
def test_a_job_that_nobody_runs_becomes_overdue(bot, arxiv, by_service):
    if by_service:
        with Service(bot) as service:
            service.tick()
    else:
        bot.run("daily")
    bot.clock.time = datetime(2026, 3, 4, 6, tzinfo=UTC)
    assert "The daily job is overdue" not in bot.run("status").out
    bot.clock.advance(hours=1)
    assert "The daily job is overdue" in bot.run("status").out
    with Service(bot) as restarted:
        assert restarted.watch.report().working


def give_history(bot, hits_lately, picks_lately=6):
    """Forty editions of five. The curator shared four picks of each, and lately `hits_lately`."""
    days = weekdays(date(2030, 1, 7), 50)
    papers = list(generate_papers(days, 40))
    bot.store(papers)
    bot.clock.time = datetime(2030, 3, 16, tzinfo=UTC)
    with bot.context() as context, context.db.write() as tx:
        for number, day in enumerate(days):
            listed = papers[40 * number : 40 * (number + 1)]
            misses, picks = (1, 6) if number < 25 else (5 - hits_lately, picks_lately)
            save_picks(tx, "daily-papers", [Pick(p.id, day) for p in listed[misses:][:picks]])
            entries = tuple(Entry(paper, 0.9, Verdict.PASSED) for paper in listed[:5])
            if number < 40:
                edition = DailyEdition("main", day, day, 40, "daily-papers", None, entries)
                add_edition(tx, edition, bot.clock.now())


@pytest.mark.parametrize(("hits", "sinking"), [(4, False), (3, False), (1, True)])
def test_the_hit_rate_is_shown_and_a_deep_fall_is_trouble(bot, inbox, hits, sinking):
    give_history(bot, hits)
    (feed,) = status(bot)["feeds"]
    assert feed["hit_rate"] == {"rate": hits / 5, "picks": 75, "chance": pytest.approx(0.15)}
    age = bot.clock.now() - datetime.fromisoformat(feed["model_trained_at"])
    assert age // timedelta(days=1) == feed["model_age_days"]
    assert f"{age.days:,} days old; hit rate {hits / 5:.0%}" in bot.run("status", "--alert").out
    assert inbox.titles == ["trouble with the hit rate of main"] * sinking


def test_a_curator_who_picks_less_does_not_count_against_the_model(bot):
    give_history(bot, hits_lately=2, picks_lately=3)
    report = status(bot)
    assert report["feeds"][0]["hit_rate"]["rate"] == 0.4
    assert not report["trouble"]
