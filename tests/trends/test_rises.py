"""What is and is not a buzzword, through `weekly --json`."""

from dataclasses import replace
from itertools import product
from math import log10, prod

import numpy as np
import pytest

from brundage.trends.surprise import surprise
from tests.support.titles import Titles, week

LAST = 11


@pytest.fixture
def titles():
    return Titles().ordinary(range(LAST + 1))


def terms(bot, number=LAST, *options):
    return [
        row["term"] for row in bot.run("weekly", "--date", week(number), "--json", *options).objects
    ]


def rising(bot, titles):
    bot.store(titles.papers)
    result = bot.run("weekly", "--date", week(LAST), "--json", "--dry-run")
    assert "No buzzwords" not in result.err
    return [row["term"] for row in result.objects]


def test_the_probability_is_exact():
    chances = [0.1, 0.1, 0.5, 0.3, 1.0, 0.02]
    tail = sum(
        prod(chance if hit else 1 - chance for chance, hit in zip(chances, hits, strict=True))
        for hits in product((0, 1), repeat=len(chances))
        if sum(hits) >= 4
    )
    assert surprise(4, np.array(chances)) == pytest.approx(-log10(tail))


def test_a_rise_has_its_figures_and_examples(any_bot, titles):
    titles.plant("Gaussian Splatting", {**dict.fromkeys(range(LAST), 1), LAST: 25})
    any_bot.store(titles.papers)

    (rise,) = any_bot.run("weekly", "--date", week(LAST), "--dry-run", "--json").objects

    assert (rise["term"], rise["count"], rise["weeks"]) == ("Gaussian Splatting", 25, 1)
    assert rise["usual"] == pytest.approx(145 / 121, abs=0.05)
    assert rise["curve"] == [1] * LAST + [25]
    assert set(rise["examples"]) <= {paper.id for paper in titles.papers[-25:]}


@pytest.mark.parametrize(
    "name", ["GPT-4", "Segment Anything", "Chain of Thought", "In-Context Learning", "Try-On"]
)
def test_names_survive_whole(bot, titles, name):
    assert rising(bot, titles.plant(name, {LAST: 20})) == [name]


def test_a_name_may_end_in_a_linking_word(bot, titles):
    assert rising(bot, titles.plant("Zoom In:", {LAST: 20})) == ["Zoom In"]


def test_a_name_may_be_all_common_words(bot, titles):
    titles.plant("all", dict.fromkeys(range(LAST + 1), 9))
    assert rising(bot, titles.plant(": One for All:", {LAST: 20})) == ["One for All"]


def test_words_around_a_name_are_not_part_of_it(bot, titles):
    assert rising(bot, titles.plant("via Mamba for", {LAST: 20})) == ["Mamba"]


def test_a_fashion_in_wording_is_no_trend(bot, titles):
    assert rising(bot, titles.plant("Towards", {LAST: 30}).plant("via a", {LAST: 30})) == []


@pytest.mark.parametrize(
    ("word", "company", "is_told"),
    [("Filter", "", False), ("Filter", ": Kalman", True), ("LoRA", "", True)],
)
def test_an_old_plain_word_rises_only_with_a_theme(bot, titles, word, company, is_told):
    titles.plant(word, dict.fromkeys(range(LAST), 4)).plant(word, {LAST: 18})
    titles.plant(word + company, {LAST: 8}).plant("Kalman", dict.fromkeys(range(LAST), 8))
    assert rising(bot, titles) == [word] * is_told


def test_the_strongest_comes_first(bot, titles):
    titles.plant("Mamba", {LAST: 15}).plant("Jamba", {LAST: 30})
    assert rising(bot, titles) == ["Jamba", "Mamba"]


def test_two_names_that_share_a_word_are_both_told(bot, titles):
    titles.plant("Gaussian", dict.fromkeys(range(LAST + 1), 8))
    titles.plant("Gaussian Splatting", {LAST: 22}).plant("Gaussian Avatar", {LAST: 20})
    assert rising(bot, titles) == ["Gaussian Splatting", "Gaussian Avatar"]


def test_a_slow_climb_is_found(bot, titles):
    assert rising(bot, titles.plant("Mamba", dict.fromkeys(range(LAST - 3, LAST + 1), 5))) == [
        "Mamba"
    ]


def test_a_spike_that_is_over_is_not_brought_up(bot, titles):
    assert rising(bot, titles.plant("Mamba", {LAST - 1: 40, LAST: 1})) == []


def test_one_groups_series_is_no_trend(bot, titles):
    assert rising(bot, titles.plant("Mamba", {LAST: 30}, author="Busy Person")) == []


def test_a_contests_entries_are_no_trend(bot, titles):
    assert rising(bot, titles.plant("at SemEval-2025 Task 9: Sarcasm", {LAST: 30})) == []


@pytest.mark.parametrize(
    ("abstract", "told"),
    [
        ("Our entry to the ISIC 2025 challenge.", []),
        ("We came third in the Melanoma Challenge.", []),
        ("This is a hard challenge. Competition among cells is why.", ["Skin Lesion"]),
    ],
)
def test_a_contest_may_be_named_only_in_the_abstracts(bot, titles, abstract, told):
    titles.plant("Skin Lesion", {LAST: 20})
    titles.papers[-10:] = [replace(paper, abstract=abstract) for paper in titles.papers[-10:]]
    assert rising(bot, titles) == told


def test_a_deadlines_flood_hides_no_rise_and_causes_none(bot, titles):
    titles.ordinary([LAST], each=500, subjects=["cs.CV"]).plant("Mamba", {LAST: 20})
    assert rising(bot, titles) == ["Mamba"]


@pytest.mark.parametrize("since", [LAST, LAST - 1, LAST - 3])
def test_a_category_added_to_the_config_causes_no_rise(bot, titles, since):
    assert rising(bot, titles.ordinary(range(since, LAST + 1), 200, ["cs.RO"])) == []


def test_categories_taken_out_of_the_config_cause_no_rise(bot):
    titles = Titles().ordinary(range(LAST), 200).ordinary([LAST], 50, ["cs.CL"])
    assert rising(bot, titles) == []


def test_a_gap_causes_no_rise(bot):
    assert rising(bot, Titles().ordinary([*range(-4, 5), LAST])) == []


def test_every_stored_title_counts_whatever_the_categories(bot, titles):
    titles.ordinary(range(LAST + 1), 30, ["cs.RO"]).plant("Humanoid", {LAST: 15}, "cs.RO")
    assert rising(bot, titles) == ["Humanoid"]


def test_later_weeks_change_nothing(bot, titles):
    before = rising(bot, titles.plant("Mamba", {LAST: 20}))
    bot.store(Titles(seed=1).ordinary([LAST + 1]).plant("Jamba", {LAST + 1: 90}).papers)
    assert terms(bot, LAST + 1) == ["Jamba"]
    assert terms(bot, LAST) == before == ["Mamba"]


def test_a_revised_title_is_counted_as_it_now_stands(bot, titles):
    assert rising(bot, titles.plant("Mamba", {LAST: 20})) == ["Mamba"]
    bot.store(replace(p, title=p.title.replace("Mamba", "Jamba")) for p in titles.papers[-20:])
    assert terms(bot, LAST, "--dry-run") == ["Jamba"]
