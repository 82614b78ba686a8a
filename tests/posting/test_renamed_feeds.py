"""A renamed feed keeps what was stored under its name, and no other feed gets that."""

from datetime import date

import pytest

from brundage.store.editions import find_editions
from brundage.store.picks import PickCounts, curators
from brundage.store.reading import Mute, add_mute, mutes_of, ranking_of
from tests.support.editions import daily_edition, queue
from tests.support.posting import reconfigure, send
from tests.support.reader import private_pages, reading_path, shown_ids

MONDAY, TUESDAY = date(2026, 3, 2), date(2026, 3, 3)
MUTE = Mute("phrase", "blockchain")


def feed(*channels, **settings):
    return {"channels": list(channels), "threshold": 0, "max_papers": 3, **settings}


def stored(bot, query, *arguments):
    with bot.context() as context, context.db.read() as tx:
        return query(tx, *arguments)


def site_of(bot):
    bot.run("site", folder := bot.folder / "site")
    return "".join(page.read_text(encoding="utf-8") for page in folder.rglob("*.html"))


def test_feed_renamed_twice_keeps_its_editions_thumbs_mutes_and_links(world, mailboxes):
    bot, mail = world.bot, mailboxes.settings("a")
    reconfigure(bot, {"main": feed("mail")}, mail=mail)
    posted = [line["id"] for line in world.daily(MONDAY).objects]
    bot.run("thumb", "main", "more", posted[0])
    old_link = reading_path(bot)
    with bot.context() as context, context.db.write() as tx:
        add_mute(tx, "main", MUTE)
    for name, day in (("ml", MONDAY), ("ai", TUESDAY)):
        reconfigure(bot, {name: feed(name, categories=[])}, **{name: mail})
        world.daily(day)
    assert [edition.feed for edition in world.editions] == ["ai", "ai"]
    assert mailboxes.counts == {"a": 2}
    assert stored(bot, curators) == {"ai.thumbs": PickCounts(picks=1)}
    assert stored(bot, mutes_of, "ai") == [MUTE]
    assert len(stored(bot, ranking_of, "ai", MONDAY)) == 12
    with private_pages(bot) as pages:
        assert shown_ids(pages.get(f"{old_link}?view=liked")) == posted[:1]


@pytest.mark.parametrize("channels", [["net"], ["console"], []])
def test_renamed_feed_stays_on_the_site(bot, mastodon, channels):
    reconfigure(bot, {"main": feed(*channels, on_site=True)}, net=mastodon.settings)
    queue(bot)
    reconfigure(bot, {"ml": feed(*channels, on_site=True)}, net=mastodon.settings)
    assert "2603.03001" in site_of(bot)


def test_private_feed_stays_private_when_it_swaps_names_with_a_public_one(
    any_bot, mastodon, mailboxes
):
    bot, channels = any_bot, {"net": mastodon.settings, "mail": mailboxes.settings("a")}
    reconfigure(bot, {"a": feed("net"), "b": feed("mail")}, **channels)
    queue(bot, daily_edition(day=MONDAY, feed="a"))
    queue(bot, daily_edition(day=TUESDAY, feed="b"))
    send(bot)
    bot.run("thumb", "b", "less", "2603.03002")
    reconfigure(bot, {"b": feed("net"), "a": feed("mail")}, **channels)
    site = site_of(bot)
    assert ("2603.02001" in site, "2603.03001" in site) == (True, False)
    assert stored(bot, curators) == {"a.thumbs": PickCounts(rejections=1)}


@pytest.mark.parametrize(("keywords", "owner"), [(["robot", "arm"], "new"), (["protein"], "old")])
def test_labels_follow_a_topic_but_not_to_another_topic(world, mailboxes, keywords, owner):
    bot, mail = world.bot, mailboxes.settings("a")
    reconfigure(bot, {"old": feed("mail", topic={"keywords": ["robot"]})}, mail=mail)
    bot.run("thumb", "old", "more", world.daily(MONDAY).objects[0]["id"])
    reconfigure(bot, {"new": feed("mail", topic={"keywords": keywords})}, mail=mail)
    world.daily(TUESDAY)
    assert stored(bot, curators) == {owner: PickCounts(picks=1)}
    assert mailboxes.counts == {"a": 2}


def test_two_feeds_on_one_account_are_told_apart_and_a_removed_one_is_left(bot, mastodon):
    def name_them(**categories):
        feeds = {name: feed("net", categories=[each]) for name, each in categories.items()}
        reconfigure(bot, feeds, net=mastodon.settings)
        site_of(bot)
        return [each.edition.feed for each in stored(bot, find_editions)]

    name_them(a="cs.CV", b="cs.CL")
    queue(bot, daily_edition(day=TUESDAY, feed="a"))
    queue(bot, daily_edition(day=MONDAY, feed="b"))
    assert name_them(text="cs.CL", vision="cs.CV") == ["vision", "text"]
    assert name_them(text="cs.CL") == ["vision", "text"]
