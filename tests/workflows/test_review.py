from dataclasses import replace

import pytest

from brundage.store.editions import find_editions
from brundage.store.picks import picks_of
from brundage.store.site import published_outlines
from tests.support.editions import DAY, daily_edition, papers_of, queue, weekly_edition
from tests.support.posting import send, states
from tests.support.titles import Titles, week

FIRST, SECOND, THIRD, OTHER = (paper.id for paper in papers_of(number=4))


def under_review(bot):
    bot.configure(feeds={"main": {"review": True}})
    bot.store(papers_of(number=4))
    queue(bot)
    return bot


def labels(bot):
    with bot.context() as context, context.db.read() as tx:
        return {pick.paper_id: pick.liked for pick in picks_of(tx, "daily-papers")}


def withheld(bot):
    with bot.context() as context, context.db.read() as tx:
        stored = find_editions(tx)
        feeds, kinds = {each.edition.feed for each in stored}, ("daily", "weekly")
        shown = {o.id for f in feeds for kind in kinds for o in published_outlines(tx, f, kind)}
    return {each.id for each in stored} - shown


def test_edition_waits_for_approval_however_long(bot):
    under_review(bot).clock.advance(days=5)
    assert send(bot).out == ""
    listing = bot.run("outbox", "list").out
    assert "held for approval" in listing
    assert SECOND in listing
    assert "3/3" in bot.run("outbox", "approve").out
    assert "No edition awaits" in bot.run("outbox", "approve", expect=2).err
    assert labels(bot) == {}


def test_drops_and_additions_change_the_thread_and_become_labels(any_bot):
    under_review(any_bot)
    assert "2/2" in any_bot.run("outbox", "edit", "--drop", FIRST).out
    assert states(any_bot) == ["review"] * 3
    thread = any_bot.run("outbox", "approve", 1, "--add", f"arxiv.org/abs/{OTHER}v2").out
    assert [word[-10:] for word in thread.split() if "/abs/" in word][1:] == [SECOND, THIRD, OTHER]
    assert "papers.\n\n• Title 03-03002" in thread
    assert labels(any_bot) == {FIRST: False, OTHER: True}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        (["--drop", OTHER], "not among"),
        (["--drop", FIRST, "--add", SECOND], "already"),
        (["--add", "nonsense"], "not an arXiv id"),
    ],
)
def test_bad_change_approves_nothing(bot, changes, complaint):
    assert complaint in under_review(bot).run("outbox", "approve", *changes, expect=2).err
    assert states(bot) == ["review"] * 4
    assert labels(bot) == {}


def test_one_of_several_must_be_named_and_one_can_be_discarded(bot):
    queue(under_review(bot), daily_edition(day=DAY.replace(day=4)))
    assert "1 (main, 2026-03-03)" in bot.run("outbox", "approve", expect=2).err
    bot.run("outbox", "drop", "--edition", 1)
    bot.run("outbox", "approve")
    assert states(bot) == ["dropped"] * 4 + ["sent"] * 4
    assert labels(bot) == {}


def test_approval_posts_to_the_channels_that_the_feed_has_by_then(bot, mastodon):
    under_review(bot).configure(feeds={"main": {"channels": ["console"]}})
    assert "3/3" in bot.run("outbox", "approve").out
    assert mastodon.posts == []


def test_posts_of_a_discarded_edition_cannot_be_retried(bot):
    under_review(bot).run("outbox", "drop", "--edition", 1)
    assert "was not approved" in bot.run("outbox", "retry", 2, expect=2).err


@pytest.mark.parametrize("make", [daily_edition, weekly_edition])
@pytest.mark.parametrize("verdict", [["approve"], ["drop", "--edition", 1]])
def test_feed_with_no_channels_is_reviewed_for_the_site(bot, make, verdict):
    bot.configure(feeds={"main": {"review": True, "channels": []}})
    queue(bot, make())
    assert withheld(bot) == {1}
    assert "to no channel, held for approval" in bot.run("outbox", "list").out
    bot.run("outbox", *verdict)
    assert withheld(bot) == (set() if verdict == ["approve"] else {1})
    assert "Nothing is waiting" in bot.run("outbox", "list").out


def test_approved_week_skips_a_channel_that_another_feed_served(bot, mastodon):
    bot.configure(feeds={"other": {"review": True, "channels": ["net", "console"]}})
    bot.store(Titles().ordinary(range(10)).plant("Mamba", {9: 20}).papers)
    assert bot.run("weekly", "--date", week(9)).out == ""
    assert "“Mamba”" in bot.run("outbox", "approve").out
    assert states(bot) == ["sent"] * 4
    assert len(mastodon.threads()) == 1


def test_one_approval_covers_the_copies_of_a_week_that_have_no_channels(bot):
    bot.configure(feeds={"main": {"review": True}, "other": {"review": True, "channels": []}})
    queue(bot, weekly_edition())
    queue(bot, replace(weekly_edition(), feed="other"))
    assert withheld(bot) == {1, 2}
    bot.run("outbox", "approve")
    assert withheld(bot) == set()


def test_turned_down_edition_stays_withheld_however_its_posts_are_worded(bot):
    under_review(bot).run("outbox", "drop", "--edition", 1)
    with bot.context() as context, context.db.write() as tx:
        tx.exec_driver_sql("UPDATE posts SET detail = 'in other words'")
    assert withheld(bot) == {1}
    assert "was not approved" in bot.run("outbox", "retry", 2, expect=2).err
