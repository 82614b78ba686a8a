from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, precision_score, recall_score

from brundage.models.registry import load_model, save_model
from brundage.scoring.model_file import Model
from brundage_training.evaluation import Volumes, measure
from brundage_training.examples import Examples
from tests.support.curated import (
    EARLIER_DAYS,
    LATER_DAYS,
    is_picked,
    scores_of,
    store_days,
    train,
)
from tests.support.papers import generate_papers, make_paper


def evaluated(bot, *options, name="me"):
    (found,) = bot.run("evaluate", name, "--json", "--no-baseline", *options).objects
    return found


def test_figures_on_unseen_days_are_those_of_scikit_learn(trained, later_file):
    papers = store_days(trained, LATER_DAYS)
    score = scores_of(trained, "me", later_file)
    liked, scores = [is_picked(p) for p in papers], np.array([score[p.id] for p in papers])
    best = [
        paper
        for day in LATER_DAYS
        for paper in sorted((p for p in papers if p.day == day), key=lambda p: -score[p.id])[:10]
    ]

    found = evaluated(trained)

    assert not found["refitted"]
    assert (found["first_day"], found["picks"]) == (str(LATER_DAYS[0]), sum(liked))
    assert found["average_precision"] == pytest.approx(average_precision_score(liked, scores))
    assert found["at_threshold"]["precision"] == pytest.approx(
        precision_score(liked, scores >= 0.5)
    )
    assert found["at_threshold"]["recall"] == pytest.approx(recall_score(liked, scores >= 0.5))
    assert found["best_of_each_day"]["precision"] == pytest.approx(np.mean([*map(is_picked, best)]))
    assert found["beside"]["chance"]["average_precision"] == pytest.approx(np.mean(liked))


def test_every_recall_counts_the_same_days(trained):
    trained.configure(feeds={"main": {"model": "me", "threshold": 0, "max_papers": 50}})
    store_days(trained, LATER_DAYS[:2] + LATER_DAYS[3:])
    alone = [paper for paper in generate_papers(LATER_DAYS[2:3], 40, seed=9) if is_picked(paper)]
    alone = [replace(paper, id=f"2602.9{n:04}") for n, paper in enumerate(alone)]
    trained.store(alone)
    trained.run("picks", "add", "me", *(paper.id for paper in alone), "--no-fetch")

    found = evaluated(trained)

    assert found["at_threshold"]["recall"] == found["best_of_each_day"]["recall"] == 1


def test_a_model_that_has_seen_every_day_is_refitted_and_stays_as_it_is(trained):
    result = trained.run("evaluate", "me", "--no-baseline")

    assert "refitted" in result.out
    assert len(trained.run("models", "list", "me", "--json").objects) == 1


def test_picks_that_can_only_be_memorised_measure_near_chance(bot):
    papers = store_days(bot, EARLIER_DAYS, picks=False)
    bot.run("picks", "add", "me", "--no-fetch", *(paper.id for paper in papers[::4]))
    train(bot)

    found = evaluated(bot)

    assert found["refitted"]
    assert found["average_precision"] < 1.5 * found["beside"]["chance"]["average_precision"]


def test_days_that_the_curator_has_not_reached_are_left_out(trained):
    store_days(trained, LATER_DAYS[:5])
    store_days(trained, LATER_DAYS[5:], picks=False)

    assert evaluated(trained)["last_day"] == str(LATER_DAYS[4])


def test_since_forces_a_refit_where_it_reaches_into_seen_days(trained):
    store_days(trained, LATER_DAYS)

    assert not evaluated(trained, "--since", LATER_DAYS[3])["refitted"]
    found = evaluated(trained, "--since", EARLIER_DAYS[-5])
    assert (found["refitted"], found["first_day"]) == (True, str(EARLIER_DAYS[-5]))


def test_days_that_the_prior_has_seen_are_not_unseen(trained):
    store_days(trained, LATER_DAYS)
    with trained.context() as context:
        model = load_model(context, "me")
        for name, changes in (("wide", {"last_day": LATER_DAYS[4]}), ("me", {"prior": "wide"})):
            save_model(context, name, Model(model.card.model_copy(update=changes), model.scorer))

    found = evaluated(trained)

    assert (found["refitted"], found["first_day"]) == (False, str(LATER_DAYS[5]))


def test_the_report_has_the_2017_recipe_the_terms_and_a_chart(trained, tmp_path):
    store_days(trained, LATER_DAYS)

    chart = tmp_path / "chart.png"
    out = trained.run("evaluate", "me", "--chart", chart, "--without-authors").out

    (row,) = (line for line in out.splitlines() if line.startswith("Average precision"))
    *fits, chance = map(float, row.split()[2:])
    assert "2017 logistic" in out
    assert len(fits) == 3
    assert min(fits) > 2 * chance
    assert chart.read_bytes().startswith(b"\x89PNG")


def test_the_strongest_terms_are_the_curators_subject(trained):
    found = evaluated(trained)

    assert {"reasoning", "agents", "llm"} & {term.lower() for term in found["terms_for"]}
    assert found["terms_against"]


def test_what_cannot_be_measured_says_why(trained):
    trained.configure(feeds={"robots": {"topic": {"keywords": ["robot"]}}})

    def error(*arguments):
        return trained.run("evaluate", *arguments, expect=2).err

    assert "picks add daily-papers" in error("daily-papers")
    assert "No model is named nobody" in error("nobody")
    assert "topic feed" in error("robots")
    assert "earlier day" in error("me", "--since", "2026-03-01")
    assert "later day" in error("me", "--since", "2026-01-01")
    assert ".png" in error("me", "--chart", "chart.docx")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(1, 3)), min_size=2))
def test_a_sampled_paper_counts_as_the_copies_that_it_stands_for(rows):
    rows += [(True, 2, 1), (False, 3, 1)]

    def figures(rows):
        liked, scores, weights = map(np.array, zip(*rows, strict=True))
        papers = [make_paper(day=date(2026, 1, 5) + timedelta(int(s) % 2)) for s in scores]
        later = Examples(papers, liked, weights.astype(float), np.zeros_like(liked))
        return measure(later, scores / 5, Volumes.of_feed(later, scores / 5, 0.5, 1, 3))

    copies = [(liked, score, 1) for liked, score, weight in rows for _ in range(weight)]
    assert figures(rows) == figures(copies)
