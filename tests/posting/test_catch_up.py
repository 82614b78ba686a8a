"""The days between a backup and its restore."""

from datetime import date

import pytest

from tests.support.posting import WHOLE, reconfigure, reinstalled, starts, states

pytestmark = pytest.mark.slow

DAYS = [date(2026, 3, day) for day in range(2, 7)]
FEED = {"channels": ["net"], "threshold": 0, "max_papers": 3}


def lose_two_days(world, channel):
    """Monday is in the backup, and Tuesday and Wednesday are not."""
    reconfigure(world.bot, {"main": FEED}, net=channel)
    world.daily(DAYS[0])
    backup = world.bot.folder / "monday.zip"
    world.bot.run("backup", backup)
    world.daily(DAYS[1])
    world.daily(DAYS[2])
    world.bot = reinstalled(world.bot)
    world.bot.run("restore", backup)


def test_catch_up_covers_only_the_days_that_the_account_lacks(world, network):
    lose_two_days(world, network.settings)
    world.daily(DAYS[4])
    assert [starts(thread) for thread in network.threads()] == [WHOLE] * 4
    assert "Thursday 5 March to Friday 6 March" in network.texts[-4]


def test_days_that_are_out_stay_out_though_the_selection_differs(world, mastodon):
    lose_two_days(world, mastodon.settings)
    posted = [paper for paper in world.arxiv.visible() if paper.paper.id in "".join(mastodon.texts)]
    never = [record.paper.title for record in posted]
    world.bot.configure(feeds={"main": {"never_keywords": never}})
    world.daily(DAYS[2])
    assert len(mastodon.posts) == 12


def test_account_that_is_down_at_first_still_gets_whole_threads(world, mastodon):
    lose_two_days(world, mastodon.settings)
    mastodon.read_faults.extend(["500", "500"])
    world.daily(DAYS[3], expect=1)
    world.daily(DAYS[3])
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE] * 4


@pytest.mark.filterwarnings("ignore:::aiosmtpd")
def test_mail_holds_each_doubtful_day_and_sends_the_new_one(world, mailboxes):
    lose_two_days(world, mailboxes.settings("a"))
    world.daily(DAYS[3], expect=1)
    assert states(world.bot) == ["sent", "held", "held", "sent"]
    assert len(set(mailboxes.subjects["a"])) == mailboxes.counts["a"] == 4
