"""A quick share of the replay, on the first months of 2020."""

from datetime import date, timedelta
from itertools import takewhile

import pytest

from benchmarks.buzzwords import LATEST_WEEK_FOR, real_papers, replay, shuffled

pytestmark = pytest.mark.slow
WEEKS = [date(2020, 3, 2) + timedelta(weeks=number) for number in range(10)]


@pytest.fixture(scope="module")
def papers():
    return list(takewhile(lambda paper: paper.day < WEEKS[-1] + timedelta(7), real_papers()))


def test_covid_is_named_in_time(bot, papers):
    bot.store(papers)
    first = next((week, rises[0]["term"]) for week, rises in replay(bot, WEEKS) if rises)
    assert first == (LATEST_WEEK_FOR["titles"]["COVID-19"], "COVID-19")


def test_shuffled_dates_report_nothing(bot, papers):
    bot.store(shuffled(papers, seed=0))
    assert [rises for _, rises in replay(bot, WEEKS)] == [[]] * len(WEEKS)


@pytest.mark.parametrize("added", ["cs.RO", "cs.CR", "cs.IT", "math.NA"])
def test_adding_a_real_category_causes_no_rise(bot, papers, added):
    usual = {"cs.AI", "cs.CL", "cs.CV", "cs.LG"}
    bot.store(
        paper
        for paper in shuffled(papers, seed=1)
        if usual & set(paper.categories) or (paper.day >= WEEKS[-2] and added in paper.categories)
    )
    assert [rises for _, rises in replay(bot, WEEKS[-2:])] == [[], []]


def test_adding_a_category_that_was_seen_only_in_cross_lists_causes_no_rise(bot, papers):
    bot.store(
        paper
        for paper in shuffled(papers, seed=2)
        if "cs.CV" in paper.categories or (paper.day >= WEEKS[-4] and "cs.LG" in paper.categories)
    )
    assert [rises for _, rises in replay(bot, WEEKS[-4:])] == [[]] * 4
