import tomllib
from dataclasses import replace
from statistics import fmean

import pytest

from tests.support.curated import LATER_DAYS, is_picked, papers_of, scores_of, store_days


def posted(bot, days=LATER_DAYS):
    """What `daily` itself chooses."""
    runs = (bot.run("daily", "--no-poll", "--dry-run", "--json", "--date", day) for day in days)
    return [chosen["id"] for run in runs for chosen in run.objects]


def follow(bot, *goal):
    """Put the advice in the config file, as it is printed."""
    out = bot.run("tune", *goal).out
    bot.configure(**tomllib.loads(out[out.index("[feeds.") :]))


def test_a_row_is_what_daily_posts_and_what_the_curator_picked(trained):
    papers = store_days(trained, LATER_DAYS)
    liked = {paper.id for paper in papers if is_picked(paper)}
    best = posted(trained, LATER_DAYS[:1])[0]
    (twin,) = (replace(paper, id="2602.09999") for paper in papers if paper.id == best)
    trained.store([twin])
    trained.configure(feeds={"main": {"never_keywords": [papers[50].title.split()[0]]}})

    (row,) = (row for row in trained.run("tune", "--json").objects if row["threshold"] == 0.5)

    chosen = posted(trained)
    assert row["precision_from"] == "picks"
    assert row["posted_a_day"] == pytest.approx(len(chosen) / len(LATER_DAYS))
    assert row["posted_precision"] == pytest.approx(fmean(key in liked for key in chosen))


def test_without_later_picks_precision_comes_from_the_scores(trained, later_file):
    store_days(trained, LATER_DAYS, picks=False)
    scores = scores_of(trained, "me", later_file)

    rows = trained.run("tune", "--json").objects

    assert len(rows) > 5
    for row in rows:
        passing = [score for score in scores.values() if score >= row["threshold"]]
        assert row["passing_a_day"] == pytest.approx(len(passing) / len(LATER_DAYS))
        assert row["passing_precision"] == pytest.approx(fmean(passing) if passing else None)
        assert all(scores[key] >= row["threshold"] for key in row["examples"])
    assert "calibrated scores" in trained.run("tune").out


def test_picks_that_the_model_learnt_from_give_no_precision(trained):
    out = " ".join(trained.run("tune").out.split())

    assert "calibrated scores" in out
    assert "training reaches over 20 of the days" in out


@pytest.mark.parametrize("wanted", [1, 6, 14])
def test_the_config_lines_give_the_wanted_volume(trained, wanted):
    store_days(trained, LATER_DAYS)

    follow(trained, "--papers-a-day", wanted)

    assert len(posted(trained)) / len(LATER_DAYS) == pytest.approx(wanted, rel=0.2)


def test_a_number_of_papers_is_advised_in_place_of_a_tiny_threshold(trained):
    store_days(trained, LATER_DAYS)

    follow(trained, "--papers-a-day", 30)

    assert trained.config["feeds"]["main"]["papers_a_day"] == 30
    assert len(posted(trained, LATER_DAYS[:1])) == 30
    assert "papers_a_day = 2" in trained.run("tune", "--papers-a-day", 2).out


def test_a_feed_with_a_fixed_number_is_shown_with_no_threshold(trained):
    store_days(trained, LATER_DAYS)
    trained.configure(feeds={"main": {"papers_a_day": 5}})

    lines = [line.split() for line in trained.run("tune").out.splitlines()]
    strictest, *_, present = trained.run("tune", "--json").objects

    (now,) = (words for words in lines if words[-2:] == ["as", "now"])
    assert now[:4] == ["none", "-", "-", "5.0"]
    assert ["0"] not in [words[:1] for words in lines]
    assert strictest["posted_a_day"] < 2 < present["posted_a_day"] == 5


def test_the_config_lines_give_the_wanted_precision(trained):
    liked = {paper.id for paper in store_days(trained, LATER_DAYS) if is_picked(paper)}

    follow(trained, "--precision", 0.65)

    chosen = posted(trained)
    assert fmean(key in liked for key in chosen) >= 0.65
    assert len(chosen) > 30


@pytest.mark.slow
def test_the_first_config_lines_say_how_to_keep_the_feed_on_the_site(bot):
    store_days(bot, LATER_DAYS)

    assert "# on_site = true" in bot.run("tune", "--papers-a-day", 4).out
    follow(bot, "--papers-a-day", 4)
    assert "on_site" not in bot.run("tune", "--papers-a-day", 4).out


@pytest.mark.slow
def test_a_precision_out_of_reach_is_said_to_be(trained):
    assert "No threshold gives a precision of 1" in trained.run("tune", "--precision", 1).out


def test_a_day_of_stray_papers_is_not_replayed(trained):
    store_days(trained, LATER_DAYS[:-1])
    trained.store(papers_of(LATER_DAYS[-1:])[:2])

    assert f"to {LATER_DAYS[-2]}" in trained.run("tune").out


def test_a_topic_feed_has_volumes_and_no_precision(bot):
    bot.configure(feeds={"vision": {"topic": {"keywords": ["segmentation", "camera"]}}})
    store_days(bot, LATER_DAYS[:5], picks=False)

    assert {row["posted_precision"] for row in bot.run("tune", "--json").objects} == {None}
    assert "no curator" in bot.run("tune", "--precision", 0.5, expect=2).err
    follow(bot, "--papers-a-day", 4)
    assert len(posted(bot, LATER_DAYS[:5])) / 5 == pytest.approx(4, abs=1)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ((), "backfill"),
        (("--precision", "70"), "such as 0.7"),
        (("--precision", "nan"), "such as 0.7"),
        (("--papers-a-day", "0"), "above 0"),
        (("--papers-a-day", "3", "--precision", "0.5"), "either"),
        (("--feed", "other"), "The feeds are: main"),
    ],
)
def test_mistakes_are_named(bot, options, told):
    assert told in bot.run("tune", *options, expect=2).err
