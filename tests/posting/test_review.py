import pytest

from brundage.store.picks import picks_of
from tests.posting.helpers import send, states
from tests.support.editions import DAY, daily_edition, papers_of, queue

FIRST, SECOND, THIRD, OTHER = (paper.id for paper in papers_of(number=4))


def under_review(bot):
    bot.configure(feeds={"main": {"review": True}})
    bot.store(papers_of(number=4))
    queue(bot)
    return bot


def labels(bot):
    with bot.context() as context, context.db.read() as tx:
        return {pick.paper_id: pick.liked for pick in picks_of(tx, "daily-papers")}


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
    assert [word[-10:] for word in thread.split() if "/abs/" in word] == [SECOND, THIRD, OTHER]
    assert "Top pick: Title 03-03002" in thread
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
