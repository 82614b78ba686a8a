"""What was posted belongs to the account or address, whatever the config calls it."""

from dataclasses import replace
from datetime import date

import pytest

from brundage.domain import Pick
from brundage.store.picks import save_picks
from tests.support.editions import daily_edition, papers_of, queue, weekly_edition
from tests.support.fake_mastodon import FakeMastodon
from tests.support.posting import WHOLE, connect, reconfigure, send, starts, states

MONDAY, TUESDAY, WEDNESDAY, THURSDAY = (date(2026, 3, day) for day in range(2, 6))


def feed(*channels):
    return {"channels": list(channels), "threshold": 0, "max_papers": 3}


def stop_in_mid_thread(bot, fake):
    fake.honours_keys = fake.refuses_duplicates = False
    fake.faults.extend([None, None, "500"])
    queue(bot)
    send(bot, expect=1)


@pytest.mark.parametrize("options", [[], ["--date", MONDAY]])
def test_renamed_feed_repeats_nothing_and_goes_on(world, mastodon, mailboxes, options):
    bot, mail = world.bot, mailboxes.settings("a")
    reconfigure(bot, {"main": feed("net", "mail")}, net=mastodon.settings, mail=mail)
    world.daily(MONDAY)
    mail = mailboxes.settings("A", "b")
    reconfigure(bot, {"ml": feed("fedi", "lab")}, fedi=mastodon.settings, lab=mail)
    world.daily(MONDAY, *options)
    assert (len(mastodon.posts), mailboxes.counts["a"]) == (4, 1)
    world.daily(TUESDAY)
    assert (len(mastodon.posts), mailboxes.counts["a"]) == (8, 2)


def test_feed_renamed_in_an_outage_and_back_misses_no_day(world, mailboxes):
    for name, day in (("main", MONDAY), ("ml", WEDNESDAY), ("main", THURSDAY)):
        reconfigure(world.bot, {name: feed("mail")}, mail=mailboxes.settings("a"))
        world.daily(day)
    days = [(edition.first_day, edition.day) for edition in world.editions]
    assert days == [(MONDAY, MONDAY), (TUESDAY, WEDNESDAY), (THURSDAY, THURSDAY)]
    assert mailboxes.counts == {"a": 3}


def test_renamed_feed_does_not_take_its_own_picks_for_missed_ones(world, mastodon):
    reconfigure(world.bot, {"main": feed("net")}, net=mastodon.settings)
    posted = [line["id"] for line in world.daily(MONDAY).objects]
    with world.bot.context() as context, context.db.write() as tx:
        save_picks(tx, "daily-papers", [Pick(each, MONDAY, votes=500) for each in posted])
    reconfigure(world.bot, {"ml": feed("net")}, net=mastodon.settings)
    assert not {line["id"] for line in world.daily(TUESDAY).objects} & set(posted)


def test_new_feed_for_other_readers_gets_the_day(world, mailboxes):
    for name in ("a", "b"):
        reconfigure(world.bot, {name: feed("mail")}, mail=mailboxes.settings(name))
        world.daily(MONDAY)
    assert mailboxes.counts == {"a": 1, "b": 1}


def test_renamed_feed_does_not_repeat_the_week(bot, mailboxes):
    for name in ("main", "ml"):
        reconfigure(bot, {name: feed(name)}, **{name: mailboxes.settings("a")})
        queue(bot, replace(weekly_edition(), feed=name))
        send(bot)
    assert mailboxes.counts == {"a": 1}


def test_renamed_channel_finishes_its_thread(bot, network):
    stop_in_mid_thread(bot, network)
    reconfigure(bot, {"main": feed("new")}, new=network.settings)
    assert "to new:" in bot.run("outbox", "list", "--channel", "new").out
    send(bot)
    assert [starts(thread) for thread in network.threads()] == [WHOLE]


@pytest.mark.parametrize("name", ["net", "new"])
def test_new_token_finishes_the_thread(bot, mastodon, name):
    stop_in_mid_thread(bot, mastodon)
    mastodon.TOKEN = "another-token"
    reconfigure(bot, {"main": feed(name)}, **{name: mastodon.settings})
    send(bot)
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE]
    assert states(bot) == ["sent"] * 4


def test_feed_renamed_along_with_a_new_token_finishes_the_thread_once(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    mastodon.TOKEN = "another-token"
    reconfigure(bot, {"ml": feed("net")}, net=mastodon.settings)
    queue(bot, daily_edition(feed="ml"))
    send(bot)
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE]


def test_new_feed_name_channel_name_and_token_at_once_finish_the_thread(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    mastodon.TOKEN = "another-token"
    reconfigure(bot, {"ml": feed("fedi")}, fedi=mastodon.settings)
    send(bot)
    assert [starts(thread) for thread in mastodon.threads()] == [WHOLE]
    assert states(bot) == ["sent"] * 4


def test_a_new_feed_of_another_taste_takes_over_no_thread(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    with FakeMastodon(bot.clock) as other:
        reconfigure(bot, {"sky": feed("fedi") | {"categories": ["astro-ph"]}}, fedi=other.settings)
        assert "no longer configured" in send(bot, expect=1).err
    assert not other.posts


def test_another_account_under_the_old_name_gets_the_whole_thread(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    with FakeMastodon(bot.clock) as other:
        connect(bot, net=other.settings)
        send(bot)
    assert [starts(thread) for thread in other.threads()] == [WHOLE]


def test_channels_that_swap_names_keep_their_posts(any_bot):
    with FakeMastodon(any_bot.clock) as one, FakeMastodon(any_bot.clock) as other:
        connect(any_bot, a=one.settings, b=other.settings)
        stop_in_mid_thread(any_bot, one)
        connect(any_bot, b=one.settings, a=other.settings)
        send(any_bot)
    assert [starts(thread) for thread in one.threads() + other.threads()] == [WHOLE, WHOLE]


def test_account_under_two_names_gets_one_thread(bot, mastodon, mailboxes):
    mails = {"lab": mailboxes.settings("a", "b"), "more": mailboxes.settings("b", "c")}
    connect(bot, net=mastodon.settings, twin=mastodon.settings, **mails)
    queue(bot)
    send(bot)
    assert (len(mastodon.posts), mailboxes.counts) == (4, {"a": 1, "b": 1, "c": 1})


@pytest.mark.parametrize("faults", [[], [None, "500"], [None, "500", None, "500"], ["lost reply"]])
def test_account_under_two_tokens_gets_one_thread(bot, mastodon, faults):
    mastodon.other_tokens, mastodon.honours_keys = ["second"], False
    connect(bot, net=mastodon.settings, twin=mastodon.settings | {"access_token": "second"})
    mastodon.faults.extend(faults)
    queue(bot)
    send(bot, expect=None)
    send(bot)
    assert starts(mastodon.texts) == WHOLE
    assert len(mastodon.threads()) == 1


def test_pause_shows_under_the_new_name(bot, mastodon):
    mastodon.revoked = True
    queue(bot)
    send(bot, expect=1)
    reconfigure(bot, {"main": feed("new")}, new=mastodon.settings)
    assert "Channel new is paused" in bot.run("status", "--check", expect=1).out


def test_posts_of_a_removed_channel_are_trouble_until_dropped(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    reconfigure(bot, {"main": feed("console")})
    assert "no longer configured" in send(bot, expect=1).err
    assert "no longer configured" in bot.run("status", "--check", expect=1).out
    bot.run("outbox", "drop", "--channel", "net")
    bot.run("status", "--check")


def test_a_token_that_comes_back_does_not_repeat_what_its_successor_posted(bot, mastodon):
    stop_in_mid_thread(bot, mastodon)
    first = mastodon.settings
    mastodon.TOKEN = "a-second-token"
    reconfigure(bot, {"ml": feed("fedi")}, fedi=mastodon.settings)
    queue(bot, replace(daily_edition(), feed="ml"))
    send(bot, expect=1)
    assert starts(mastodon.texts) == WHOLE
    mastodon.TOKEN = first["access_token"]
    reconfigure(bot, {"ml": feed("fedi")}, fedi=first)
    send(bot)
    assert starts(mastodon.texts) == WHOLE


def test_a_token_that_comes_back_sends_nothing_until_the_account_is_read(bot, mastodon):
    def use_token(token):
        mastodon.TOKEN = token
        reconfigure(bot, {"main": feed("net")}, net=mastodon.settings)

    first = mastodon.TOKEN
    queue(bot, daily_edition(papers_of(MONDAY), MONDAY))
    send(bot)
    use_token("a-second-token")
    stop_in_mid_thread(bot, mastodon)
    use_token(first)
    mastodon.read_faults.append("500")
    send(bot, expect=None)
    send(bot)
    assert starts(mastodon.texts) == WHOLE * 2


def test_a_feed_and_token_that_change_and_change_back_lose_no_thread(bot, mastodon):
    first = mastodon.TOKEN
    for name, token in (("main", first), ("ml", "a-second-token"), ("main", first)):
        mastodon.TOKEN, mastodon.revoked = token, True
        reconfigure(bot, {name: feed("net")}, net=mastodon.settings)
        if len(states(bot)) < 2 * len(WHOLE):
            queue(bot, replace(daily_edition(), feed=name))
        send(bot, expect=None)
    mastodon.revoked = False
    send(bot)
    assert starts(mastodon.texts) == WHOLE


def test_edition_under_review_is_approved_after_a_rename(bot, mastodon):
    bot.configure(feeds={"main": {"review": True}})
    queue(bot, daily_edition())
    reconfigure(bot, {"ml": feed("new")}, new=mastodon.settings)
    bot.run("outbox", "approve")
    assert starts(mastodon.texts) == WHOLE
