"""A database that knows less than the account does."""

import shutil

from brundage.store.channels import mark_restored
from tests.support.editions import DAY, daily_edition, papers_of, queue, weekly_edition
from tests.support.posting import WHOLE, connect, reinstalled, send, starts, states

NEXT_DAY = DAY.replace(day=4)


def post(bot, edition=None, expect=0):
    queue(bot, edition)
    return send(bot, expect)


def test_empty_database_posts_nothing_twice(bot, network):
    network.refuses_duplicates = False
    for each in (bot, reinstalled(bot)):
        post(each)
        post(each, weekly_edition(imagined_title="Invented"))
    assert [len(thread) for thread in network.threads()] == [4, 4]


def test_empty_database_finishes_a_thread_that_was_cut_short(bot, network):
    network.faults.extend([None, None, "500"])
    post(bot, expect=1)
    post(reinstalled(bot), daily_edition(read=499))
    assert starts(*network.threads()) == WHOLE


def test_another_selection_of_the_same_day_is_not_posted(bot, mastodon):
    post(bot)
    post(fresh := reinstalled(bot), daily_edition(papers_of(number=5)[1:]))
    assert starts(*mastodon.threads()) == WHOLE
    assert states(fresh) == ["sent", "sent", "sent", "skipped", "skipped"]


def test_thread_is_found_under_other_posts_of_several_pages(bot, network):
    post(bot)
    post(bot, daily_edition(papers_of(NEXT_DAY, 55), NEXT_DAY))
    post(reinstalled(bot))
    assert len(network.posts) == 60


def test_posts_without_replies_are_found_too(bot, x):
    connect(bot, net={"layout": "separate"})
    x.refuses_duplicates = False
    post(bot)
    post(reinstalled(bot))
    assert starts(x.texts) == WHOLE


def test_catch_up_after_a_rollback_leaves_out_what_was_posted(bot, mastodon):
    post(bot, daily_edition(day=DAY.replace(day=2)))
    shutil.copytree(bot.folder / "data", bot.folder / "again/data")
    post(bot)
    bot.clock.advance(days=1)
    papers = papers_of()[:2] + papers_of(NEXT_DAY, 1)
    post(reinstalled(bot), daily_edition(papers, NEXT_DAY, first_day=DAY))
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE, WHOLE, ["arXiv", "1/1"]]
    assert ": 1 of 500" in mastodon.texts[-2]


def test_backup_taken_in_mid_thread_repeats_nothing(bot, network):
    network.faults.extend([None, None, "429"])
    post(bot, expect=1)
    shutil.copytree(bot.folder / "data", bot.folder / "again/data")
    bot.clock.advance(hours=2)
    send(bot)
    restored = reinstalled(bot)
    with restored.context() as context, context.db.write() as tx:
        mark_restored(tx, bot.clock.now())
    send(restored)
    assert starts(*network.threads()) == WHOLE


def test_empty_database_holds_a_thread_if_a_used_account_cannot_be_read(bot, network):
    post(bot)
    network.readable = False
    fresh = reinstalled(bot)
    assert "outbox drop --edition 1 --channel net" in post(fresh, expect=1).err
    fresh.run("outbox", "drop", "--edition", 1, "--channel", "net")
    send(fresh)
    assert len(network.posts) == 4


def test_two_feeds_on_one_account_each_get_their_thread(bot, mastodon):
    bot.configure(feeds={"other": {"channels": ["net"]}})
    post(bot)
    post(bot, daily_edition(feed="other"))
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE, WHOLE]
