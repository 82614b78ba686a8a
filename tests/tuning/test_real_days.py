"""Miles Brundage's taste, from real papers to a thread on a (fake) Mastodon server."""

import csv
from datetime import date, timedelta
from statistics import fmean

import pytest

from brundage.text.mentions import mentioned_ids
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.fake_mastodon import FakeMastodon
from tests.support.needs import shared_file, shared_records
from tests.support.papers import paper_from_record

DAY = date(2017, 6, 13)


@pytest.fixture(scope="module")
def papers():
    return [paper_from_record(record) for record in shared_records("papers-2017.jsonl.gz")]


@pytest.fixture(scope="module")
def tweeted():
    with shared_file("picks/brundage.csv").open(newline="", encoding="utf-8") as file:
        return {key for row in csv.DictReader(file) for key in mentioned_ids(row["link"])}


def post_the_day(bot, model, papers):
    """Poll, score, select and post; then run again. Return the ids in the thread."""
    listed = [paper for paper in papers if DAY - timedelta(5) <= paper.day <= DAY]
    categories = sorted({paper.categories[0] for paper in listed if "cs." in paper.categories[0]})
    bot.clock.time = announced_at(DAY) + timedelta(hours=1)
    with FakeArxiv(bot.clock, listed) as arxiv, FakeMastodon(bot.clock) as mastodon:
        arxiv.serve(bot)
        bot.configure(
            arxiv={"categories": categories},
            feeds={"main": {"model": model, "channels": ["fedi"]}},
            channels={"fedi": mastodon.settings},
        )
        chosen = [entry["id"] for entry in bot.run("daily", "--json").objects]
        assert bot.run("daily", "--json").objects == []
        linked = [key for text in mastodon.texts for key in mentioned_ids(text)]
        assert linked == [chosen[0], *chosen]  # The opening links to the best one.
    assert 3 <= len(chosen) <= 10
    assert bot.run("explain", chosen[0], "--json").objects[0]["sent_to"] == ["fedi"]
    return chosen


@pytest.mark.slow
def test_a_feed_on_the_shipped_2017_model_posts_a_real_day(bot, papers, tweeted):
    chosen = post_the_day(bot, "brundage-2017", papers)

    assert fmean(key in tweeted for key in chosen) >= 0.7


@pytest.mark.slow
@pytest.mark.usefixtures("keras_installed")
def test_a_feed_on_a_cnn_of_his_earlier_picks_posts_a_real_day(bot, papers, tweeted):
    earlier = [paper for paper in papers if date(2017, 4, 1) <= paper.day < date(2017, 6, 1)]
    bot.store(earlier)
    bot.clock.time = announced_at(DAY)
    bot.run("picks", "add", "miles", "--no-fetch", *(p.id for p in earlier if p.id in tweeted))
    bot.run("train", "miles", "--kind", "cnn", "--no-fetch")

    chosen = post_the_day(bot, "miles", papers)

    assert fmean(key in tweeted for key in chosen) >= 0.7
    (card,) = bot.run("models", "show", "miles", "--json").objects
    assert card["settings"]["largest difference from Keras"] < 1e-4
    assert card["validation"]["average_precision"] > 2 * card["validation"]["chance"]
