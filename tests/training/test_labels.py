"""Which papers count as passed over, and how much."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from brundage.errors import InputError
from brundage.scoring.batch import Batch
from brundage.scoring.coverage import covered_days
from brundage.scoring.scorer import log_odds
from tests.support.curated import DAYS, is_picked, papers_of
from tests.support.examples import auc, examples_of, trained
from tests.support.papers import generate_papers, weekdays

YEAR = weekdays(date(2026, 1, 5), 60)
PER_DAY = dict.fromkeys(YEAR, 500)
LONG_AFTER = date(2027, 1, 1)


def test_a_daily_curator_covers_neither_a_holiday_nor_the_days_around_their_work():
    worked = YEAR[5:20] + YEAR[30:50]
    assert covered_days([(day, None) for day in worked] * 20, PER_DAY, LONG_AFTER) == set(worked)


def test_one_old_paper_picked_late_does_not_cover_its_day():
    picked = [(day, day) for day in YEAR[30:]] * 20 + [(YEAR[3], YEAR[40])]
    assert covered_days(picked, PER_DAY, LONG_AFTER) == set(YEAR[30:])


def test_a_weekly_curator_covers_whole_weeks():
    picked = [(day, None) for day in YEAR[5:30] if day.weekday() in (1, 2)]
    assert covered_days(picked, PER_DAY, LONG_AFTER) == set(YEAR[5:30])


def test_days_too_recent_to_have_been_judged_are_not_covered():
    today = YEAR[-1]
    picked = [(day, day + timedelta(7)) for day in YEAR[:-5]] * 10 + [(today, today)]
    assert max(covered_days(picked, PER_DAY, today)) == today - timedelta(7)


def test_a_rejected_paper_is_a_negative_wherever_it_lies():
    stray = next(generate_papers([date(2019, 3, 4)], 1))
    examples = examples_of(
        [stray, *papers_of(DAYS)], lambda p: p != stray and is_picked(p), [stray]
    )
    assert (examples.papers[0], examples.liked[0], examples.sample_weight[0]) == (stray, False, 0)
    assert examples.fit_weights()[0] >= examples.fit_weights()[~examples.liked].mean()


def test_lone_looked_up_picks_do_not_raise_the_rate():
    lone = list(generate_papers(weekdays(date(2025, 12, 1), 20), 1))
    examples = examples_of(lone + papers_of(DAYS), lambda p: p in lone or is_picked(p))
    assert examples.liked[:20].all()
    assert examples.sample_weight.sum() == len(papers_of(DAYS))


def test_picks_with_no_papers_of_their_time_are_left_out():
    old = list(generate_papers([date(2017, 3, 6)], 6))
    examples = examples_of(old + papers_of(DAYS), lambda p: p in old or is_picked(p))
    assert examples.papers[0].day == DAYS[0]
    with pytest.raises(InputError, match="nothing to compare"):
        examples_of(old + papers_of(DAYS), old.__contains__)


def test_sampling_keeps_every_pick_and_the_true_rate():
    papers = papers_of(DAYS)
    for examples in (examples_of(papers, most_papers=500), examples_of(papers).thinned(300)):
        assert len(examples) < 560
        assert examples.picks == sum(map(is_picked, papers))
        assert examples.sample_weight.sum() == pytest.approx(len(papers))


@pytest.mark.parametrize("kind", ["blend", "logistic"])
def test_old_picks_beside_many_recent_papers_do_not_teach_that_old_is_good(kind):
    def dated(days, per_day, era, seed):
        papers = generate_papers(days, per_day, seed)
        return [replace(paper, abstract=f"{era} {paper.abstract}") for paper in papers]

    old = dated([date(2019, month, 12) for month in range(2, 7)], 100, "recurrent lstm", 1)
    new = dated(DAYS[:10], 200, "agentic rlvr", 2)
    on_topic = [paper for paper in old + new if paper.categories == ("cs.CL",)]
    picks = {*random.Random(0).sample(on_topic[:40], 15), *on_topic[-200::40]}
    model = trained(examples_of(old + new, picks.__contains__), kind)
    as_old, as_new = (dated(DAYS[20:21], 200, era, 3) for era in ("recurrent lstm", "agentic rlvr"))
    then, now = (log_odds(model.scorer.scores(Batch(papers))) for papers in (as_old, as_new))
    assert abs(then - now).mean() < 0.15 * now.std()
    assert auc(model, as_new, lambda paper: paper.categories == ("cs.CL",)) > 0.95
