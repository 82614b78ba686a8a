from dataclasses import replace
from datetime import date

import pytest

from brundage.domain import Verdict
from brundage.store.editions import mark_approved
from tests.support.editions import queue
from tests.support.papers import make_paper
from tests.support.site import broken_links, build, contents
from tests.support.stored_editions import make_day, make_week, store_editions

SECRET = make_paper(title="Nobody Should Know")
CHANNELS = {
    "fedi": {"kind": "mastodon", "url": "http://127.0.0.1:9", "access_token": "a-long-token"},
    "mail": {
        "kind": "email",
        "url": "smtp://127.0.0.1:9",
        "sender": "bot@example.org",
        "recipients": ["me@example.org"],
    },
}


def shows(site, words):
    return any(words in path + text for path, text in contents(site).items())


@pytest.mark.parametrize(
    ("feed", "public"),
    [
        (None, True),
        ({}, False),
        ({"channels": ["mail"]}, False),
        ({"channels": ["mail", "fedi"]}, True),
        ({"channels": ["fedi"], "on_site": False}, False),
        ({"on_site": True}, True),
    ],
)
def test_a_feed_is_on_the_site_only_if_it_is_public(bot, feed, public):
    if feed is not None:
        bot.configure(channels=CHANNELS, feeds={"main": feed})
    store_editions(bot, make_day([SECRET]), make_week(date(2026, 3, 2), [SECRET]))

    assert shows(build(bot), SECRET.title) == public


def test_the_operator_is_told_how_to_show_a_feed_that_was_left_off(bot, tmp_path):
    bot.configure(feeds={"mine": {}})

    assert "on_site = true under [feeds.mine]" in bot.run("site", tmp_path / "public").err


def test_a_feed_made_private_leaves_no_trace(any_bot):
    any_bot.configure(feeds={"diary": {"on_site": True}, "main": {"on_site": True}})
    other = make_paper("2603.00002")
    store_editions(any_bot, make_day([SECRET], feed="diary"), make_day([other]))
    assert shows(build(any_bot), SECRET.title)

    any_bot.configure(feeds={"diary": {"on_site": False}})
    site = build(any_bot)

    assert not shows(site, SECRET.title)
    assert not shows(site, "diary")
    assert not (site / "feeds/diary").exists()
    assert shows(site, other.title)
    assert broken_links(site) == []


def test_editions_appear_only_once_approved(any_bot):
    editions = make_day([SECRET]), make_week(date(2026, 3, 2), [SECRET])
    ids = store_editions(any_bot, *editions, awaiting_approval=True)
    assert not shows(build(any_bot), SECRET.title)

    with any_bot.context() as context, context.db.write() as tx:
        mark_approved(tx, ids[0])

    assert shows(build(any_bot), SECRET.title)


@pytest.mark.parametrize("verdict", [Verdict.DROPPED, Verdict.NEVER])
def test_a_paper_that_the_operator_kept_out_is_no_near_miss(bot, verdict):
    store_editions(bot, make_day([make_paper("2603.00002"), SECRET], [Verdict.PASSED, verdict]))

    assert not shows(build(bot), SECRET.id)


@pytest.mark.parametrize("kind", ["daily", "weekly"])
def test_an_edition_that_was_turned_down_never_appears(any_bot, kind):
    any_bot.configure(feeds={"main": {"on_site": True, "review": True}})
    day = make_day([make_paper("2603.00002"), SECRET], [Verdict.PASSED, Verdict.BELOW_THRESHOLD])
    queue(any_bot, day if kind == "daily" else make_week(date(2026, 3, 2), [SECRET]))

    any_bot.run("outbox", "drop", "--edition", "1")

    assert not shows(build(any_bot), SECRET.title)


@pytest.mark.parametrize(("channels", "shown_at_once"), [([], False), (["console"], True)])
def test_another_feeds_copy_of_a_held_week_waits_unless_it_is_posted(bot, channels, shown_at_once):
    held = {"review": True, "channels": []}
    bot.configure(feeds={"held": held, "main": {"on_site": True, "channels": channels}})
    for feed in ("held", "main"):
        queue(bot, make_week(date(2026, 3, 2), [SECRET], feed=feed))
    assert shows(build(bot), SECRET.title) == shown_at_once

    bot.run("outbox", "approve")

    assert shows(build(bot), SECRET.title)


def test_a_personal_feed_does_not_pass_for_the_default_one_when_the_config_is_missing(bot):
    own_field = replace(make_week(date(2026, 3, 2), [SECRET]), categories=("cs.CR",))
    store_editions(bot, make_day([SECRET], model="me"), own_field)

    assert not shows(build(bot), SECRET.title)
