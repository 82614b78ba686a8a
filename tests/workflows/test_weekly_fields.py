"""A feed with its own categories gets their buzzwords."""

import pytest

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
