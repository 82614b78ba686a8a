"""A feed with its own categories gets their buzzwords."""

import re
from datetime import UTC, datetime, time

import pytest

from tests.support.site import build, contents, text_of
from tests.support.titles import Titles, week


@pytest.fixture
def two_fields(bot):
    titles = Titles().ordinary(range(10)).ordinary(range(10), 60, ["cs.RO"])
    bot.store(titles.plant("Mamba", {9: 20}).plant("Humanoid", {9: 15}, "cs.RO").papers)
    bot.configure(feeds={"main": {}, "robots": {"categories": ["cs.RO"]}})
    return bot


def test_each_field_has_its_own_edition_which_says_what_was_read(two_fields):
    result = two_fields.run("weekly", "--date", week(9), "--json")
    listed = [(term["feed"], term["term"], term["papers_read"]) for term in result.objects]
    assert listed == [("main", "Mamba", 140), ("robots", "Humanoid", 75)]

    thread = two_fields.run("weekly", "--date", week(9), "--dry-run", "--feed", "robots").out
    assert "From 75 new papers in cs.RO. “Usually”: at a term’s earlier share, since Sep" in thread
    assert "Mamba" not in thread


def test_a_shared_channel_gets_both_fields_once(two_fields):
    thread = two_fields.run("weekly", "--date", week(9)).out
    assert (thread.count("“Mamba”"), thread.count("“Humanoid”")) == (1, 1)
    assert two_fields.run("weekly", "--date", week(9)).out == ""


def test_a_field_without_history_holds_up_no_other(two_fields):
    two_fields.configure(feeds={"robots": {"categories": ["astro-ph"]}})
    result = two_fields.run("weekly", "--date", week(9))
    assert "No buzzwords in astro-ph" in result.err
    assert "“Mamba”" in result.out


def test_an_unknown_feed_is_named(bot):
    assert "No feed is named nobody" in bot.run("weekly", "--feed", "nobody", expect=2).err


def test_what_grew_leaves_out_the_field_of_a_private_feed(bot):
    titles = Titles().ordinary(range(13)).plant("Mamba", dict.fromkeys(range(9, 13), 20))
    bot.store(titles.plant("Insomnia", dict.fromkeys(range(9, 13), 30), "q-bio.NC").papers)
    bot.clock.time = datetime.combine(week(13), time(12), UTC)
    diary = {"categories": ["q-bio.NC"], "on_site": True}
    bot.configure(feeds={"main": {"on_site": True}, "diary": diary})
    bot.run("weekly", "--feed", "main")
    assert "q-bio.NC" in text_of(build(bot) / "buzzwords/long-run.html")

    bot.configure(feeds={"diary": {"on_site": False}})
    at_once = str(contents(build(bot)))
    bot.run("weekly", "--feed", "main")
    site = build(bot)

    assert not re.search("q-bio|Insomnia", at_once + str(contents(site)))
    assert "Mamba" in text_of(site / "buzzwords/long-run.html")


def test_a_private_taste_does_not_choose_a_shared_editions_examples(bot):
    titles = Titles().ordinary(range(10)).plant("Mamba", {9: 18})
    for title in ("Mamba for Insomnia", "Insomnia and Mamba"):
        titles.add(week(9), title)
    bot.store(titles.papers)
    bot.configure(feeds={"diary": {"topic": {"keywords": ["insomnia"]}, "weekly": True}})
    bot.configure(
        feeds={"main": {"on_site": True, "topic": {"keywords": ["mamba"]}, "weekly": True}}
    )

    def examples(*options):
        [term] = bot.run("weekly", "--date", week(9), "--dry-run", "--json", *options).objects
        return term["examples"]

    assert examples() == examples("--feed", "main") != examples("--feed", "diary")


def test_a_made_up_title_has_no_words_from_another_feeds_field(bot):
    titles = Titles().ordinary(range(10)).plant("Mamba", {9: 12})
    bot.store(titles.plant("Mamba Insomnia", {9: 200}, "q-bio.NC").papers)
    diary = {"categories": ["q-bio.NC"]}
    bot.configure(feeds={"main": {}, "diary": diary}, weekly={"imagine": True})

    thread = bot.run("weekly", "--date", week(9), "--feed", "main").out

    assert "Made up by a machine" in thread
    assert "Insomnia" not in thread


def test_a_private_feeds_former_field_is_not_handed_to_a_public_one(two_fields):
    two_fields.configure(feeds={"main": {"on_site": True}})
    two_fields.run("weekly", "--date", week(9), "--feed", "robots")
    two_fields.configure(feeds={"robots": {"categories": []}})

    [term, *_] = two_fields.run("weekly", "--date", week(9), "--json").objects

    assert (term["feed"], term["papers_read"]) == ("main", 215)


def test_a_term_keeps_its_page_up_to_date_when_another_feed_adds_a_category(bot):
    titles = Titles().ordinary(range(11)).ordinary(range(11), 60, ["cs.RO"])
    bot.store(titles.plant("Mamba", {9: 20, 10: 3}).papers)
    robots = {"categories": ["cs.RO"], "on_site": True}
    bot.configure(feeds={"robots": robots, "main": {"on_site": True}})
    bot.run("weekly", "--date", week(9))
    bot.configure(feeds={"diary": {"categories": ["q-bio.NC"]}})
    bot.run("weekly", "--date", week(10))

    assert "The latest week had 3" in text_of(build(bot) / "buzzwords/terms/mamba.html")


@pytest.mark.slow
def test_a_cooled_term_that_creeps_back_is_no_longer_called_cooled(bot):
    counts = [20, 20, 20, 20, 10, 10, 10, 10, 10, 13, 13, 13, 13]
    titles = Titles().ordinary(range(9 + len(counts)), each=300)
    bot.store(titles.plant("Mamba", dict(enumerate(counts, 9))).papers)
    for number, state in ((12, "New"), (16, "Cooled"), (17, "Cooled"), (21, "Steady")):
        bot.run("weekly", "--date", week(number))
        assert f"{state} as of" in text_of(build(bot) / "buzzwords/terms/mamba.html")
