"""Posting the buzzwords: once, with enough history, and with a chart."""

import io
from datetime import UTC, date, datetime, time, timedelta

import pytest
from PIL import Image

from brundage.service.scheduled import perform
from brundage.service.timetable import Job
from brundage.trends.due import weekly_is_due
from brundage.workflows.demo.history import invented_history
from tests.support.fake_arxiv import FakeArxiv
from tests.support.titles import Titles, week


def rising_in(last, first=0):
    return Titles().ordinary(range(first, last + 1)).plant("Mamba", {last: 20}).papers


def in_week(bot, number):
    bot.clock.time = datetime.combine(week(number), time(18), UTC)


def is_due(bot):
    with bot.context() as context:
        return weekly_is_due(context)


def test_a_week_is_posted_once(any_bot):
    any_bot.store(rising_in(9))
    thread = any_bot.run("weekly", "--date", week(9) + timedelta(6)).out

    assert "“Mamba”: 20 titles this week" in thread
    assert "[Chart: Bar charts" in thread
    assert "https://arxiv.org/abs/" in thread
    assert any_bot.run("weekly", "--date", week(9)).out == ""


def test_a_dry_run_shows_the_thread_and_leaves_the_week_open(bot):
    bot.store(rising_in(9))
    shown = bot.run("weekly", "--date", week(9), "--dry-run").out
    assert "Mamba" in shown
    assert bot.run("weekly", "--date", week(9)).out == shown


def test_a_week_with_nothing_to_say_posts_nothing_and_awaits_no_review(bot):
    bot.configure(feeds={"main": {"review": True}})
    bot.store(Titles().ordinary(range(9)).papers)
    assert bot.run("weekly", "--date", week(8), "--dry-run").out == ""
    result = bot.run("weekly", "--date", week(8))
    assert result.out == ""
    assert "held" not in result.err


def test_a_channel_with_words_for_a_quiet_week_still_posts_them(bot):
    own = {"kind": "console", "templates": {"weekly_quiet": "All quiet in the {week}."}}
    bot.configure(channels={"own": own}, feeds={"main": {"channels": ["console", "own"]}})
    bot.store(Titles().ordinary(range(9)).papers)
    assert bot.run("weekly", "--date", week(8)).out.count("week of") == 1


def test_feeds_that_share_a_channel_post_there_once(bot):
    bot.configure(
        channels={"other": {"kind": "console"}},
        feeds={
            "one": {},
            "two": {"channels": ["console", "other"]},
            "three": {"channels": ["other"]},
        },
    )
    bot.store(rising_in(9))
    assert bot.run("weekly", "--date", week(9)).out.count("“Mamba”") == 2


def test_a_feed_can_do_without(bot):
    bot.configure(feeds={"main": {"weekly": False}})
    bot.store(rising_in(9))
    in_week(bot, 10)
    assert not is_due(bot)
    assert bot.run("weekly").out == ""


def test_eight_weeks_are_enough_and_seven_are_not(bot):
    bot.store(rising_in(7, first=1))
    refused = bot.run("weekly", "--date", week(7))
    assert refused.out == ""
    assert "brundage backfill --since 2025-04-21" in refused.err

    bot.store(Titles(seed=1).ordinary([0]).papers)
    assert "Mamba" in bot.run("weekly", "--date", week(7)).out


def test_stray_revisions_are_not_history(bot):
    bot.store(Titles(seed=1).ordinary(range(8), each=12).papers + rising_in(9, first=8))
    assert "and 2 are stored" in bot.run("weekly", "--date", week(9)).err


def test_a_week_in_a_gap_is_not_judged_by_its_strays(bot):
    bot.store(Titles().ordinary(range(9)).ordinary([9], each=8).papers)
    assert "too few of its papers" in bot.run("weekly", "--date", week(9)).err


@pytest.mark.parametrize("day", [date.min, date.max])
def test_a_week_without_papers_is_explained(bot, day):
    assert "too few of its papers" in bot.run("weekly", "--date", day).err


def test_missed_weeks_are_made_up_once_each(bot):
    titles = Titles().ordinary(range(12))
    for number, name in enumerate(["Mamba", "Jamba", "Samba", "Zamba"], 8):
        titles.plant(name, {number: 20})
    bot.store(titles.papers)
    in_week(bot, 9)
    assert is_due(bot)
    assert bot.run("weekly").out.count("buzzwords, week of") == 1
    assert not is_due(bot)

    in_week(bot, 12)
    assert is_due(bot)
    assert bot.run("weekly").out.count("buzzwords, week of") == 3
    assert not is_due(bot)
    assert bot.run("weekly").out == ""


def test_a_new_install_fetches_its_own_history(bot):
    in_week(bot, 10)
    with FakeArxiv(bot.clock, rising_in(9)) as arxiv:
        arxiv.serve(bot)
        assert "backfill" in bot.run("weekly", "--dry-run").err
        assert not arxiv.requests
        assert "“Mamba”" in bot.run("weekly").out


def test_the_week_stays_due_while_arxiv_cannot_give_the_history(bot):
    in_week(bot, 10)
    assert "brundage backfill --since" in bot.run("weekly", expect=1).err
    assert is_due(bot)


def test_the_chart_can_be_saved(bot, tmp_path):
    bot.store(rising_in(9))
    bot.run("weekly", "--date", week(9), "--dry-run", "--chart", tmp_path / "week.png")
    chart = Image.open(io.BytesIO((tmp_path / "week.png").read_bytes()))
    assert (chart.format, chart.width) == ("PNG", 1080)
    bot.run("weekly", "--chart", tmp_path / "absent" / "week.png", expect=2)


def test_the_thread_can_end_with_a_made_up_title(bot):
    bot.store(papers := list(invented_history(week(10))))
    assert "made" not in bot.run("weekly", "--date", week(9), "--dry-run").out.lower()

    bot.configure(weekly={"imagine": True})
    ending = bot.run("weekly", "--date", week(9)).out.partition("3/3")[2].split("\n\n", 1)[1]
    assert "made" in ending.lower()
    assert "Lantern Attention" in ending
    assert not any(paper.title in ending for paper in papers)


def test_the_demos_history_has_rises(bot):
    bot.store(invented_history(date(2026, 3, 3)))
    rises = bot.run("weekly", "--json").objects
    assert {rise["term"] for rise in rises} == {
        "Lantern Attention",
        "Sleep-Time Distillation",
        "Orchard-7B",
    }


def test_a_week_that_could_not_be_posted_says_so(bot, mastodon):
    bot.store(invented_history(date(2026, 3, 3)))
    mastodon.revoked = True
    failed = bot.run("weekly", "--json", expect=1)
    assert "Channel net: paused: the credentials were refused" in failed.err
    assert failed.objects
    with bot.context() as context:
        assert perform(context, Job.WEEKLY).name == "posts-left"
    mastodon.revoked = False
    bot.run("weekly")
    assert len(mastodon.threads()) == 1
