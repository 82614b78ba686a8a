"""Which stored papers to learn from. Only on covered days does "not picked" mean "passed over"."""

import logging
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from brundage.domain import Paper, Pick
from brundage.errors import InputError
from brundage.scoring.coverage import covered_days
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of
from brundage_training.examples import FEWEST_PICKS, SHORT_LIST, Examples
from brundage_training.imputation import imputed

log = logging.getLogger(__name__)

MOST_PAPERS = 120_000
_MOST_PAPERS_FOR_A_SHORT_LIST = 25_000
# Below this share of picks, a paper that the curator never saw is almost surely no pick either.
_RARE_PICKS = 0.03
_YET_TO_BE_SCORED = timedelta(days=7)
# A pick needs this many other papers within this many days.
_FEWEST_NEARBY, _NEARBY = 5, 90
# A week with fewer other papers holds only what was looked up, and says nothing of a rate.
_FEWEST_IN_A_WEEK = 10

# At most this many of a day's stored papers, drawn evenly.
SampleOf = Callable[[date, int], Sequence[Paper]]


@dataclass(frozen=True, slots=True)
class Judged:
    """A work that is not on arXiv is not stored, and its day is only a guess."""

    paper: Paper
    pick: Pick
    on_arxiv: bool = True


def gather_examples(
    curator: str,
    judged: Sequence[Judged],
    papers_per_day: Mapping[date, int],
    sample_of: SampleOf,
    today: date,
    most_papers: int | None = None,
) -> Examples:
    """Every judged paper, and a background of others. Unless given, its size suits the list."""
    liked = [(one.paper.day, one.pick.picked_on) for one in judged if one.pick.liked]
    if len(liked) < FEWEST_PICKS:
        raise InputError(
            f"{curator} has {counted(len(liked), 'pick')} among the stored papers, and training "
            f"needs {FEWEST_PICKS} (20 or more work better). Add some with `brundage picks add`."
        )
    if most_papers is None:
        most_papers = _MOST_PAPERS_FOR_A_SHORT_LIST if len(liked) <= SHORT_LIST else MOST_PAPERS
    room = max(most_papers - len(judged), most_papers // 2)
    judged_per_day = Counter(one.paper.day for one in judged if one.on_arxiv)
    others_per_day = {day: count - judged_per_day[day] for day, count in papers_per_day.items()}
    covered = _with_background(covered_days(liked, papers_per_day, today), others_per_day)
    days = _background_days(covered, others_per_day, len(liked), room, today)
    quota = _daily_quota([others_per_day[day] for day in days], room)

    picks = {one.paper.id: one.pick for one in judged}
    background: list[Paper] = []
    weights: dict[str, float] = {}
    for day in sorted(days):
        drawn = sample_of(day, quota + judged_per_day[day])
        sample = [paper for paper in drawn if paper.id not in picks][:quota]
        background += sample
        if day in covered:
            weights |= {paper.id: others_per_day[day] / len(sample) for paper in sample}
    stored = [one.paper for one in judged if one.on_arxiv]
    weights |= {paper.id: 1 for paper in stored if paper.day in covered}
    works = imputed([one.paper for one in judged if not one.on_arxiv], background)
    examples = _comparable(_labelled(curator, [*background, *stored, *works], picks, weights))
    if all(examples.sample_weight[side].any() for side in (examples.liked, ~examples.liked)):
        return examples
    return replace(examples, sample_weight=np.maximum(examples.sample_weight, 1))


def _labelled(
    curator: str, papers: Sequence[Paper], picks: Mapping[str, Pick], weights: Mapping[str, float]
) -> Examples:
    papers = sorted(papers, key=lambda paper: (paper.day, paper.id))
    liked, rejected = np.zeros((2, len(papers)), bool)
    votes = np.full(len(papers), np.nan)
    for row, paper in enumerate(papers):
        if pick := picks.get(paper.id):
            liked[row], rejected[row] = pick.liked, not pick.liked
            if pick.votes is not None:
                votes[row] = pick.votes
    sample_weight = np.array([weights.get(paper.id, 0) for paper in papers], float)
    return Examples(papers, liked, sample_weight, rejected, curator, votes)


def _background_days(
    covered: set[date], others_per_day: Mapping[date, int], picks: int, room: int, today: date
) -> set[date]:
    """The covered days; and those around them where picks are rare and there is room, or where the
    covered days hold little but the picks, as in a small category."""
    passed_over = sum(others_per_day[day] for day in covered)
    if not covered or passed_over >= room:
        return covered
    first, last = min(covered) - timedelta(_NEARBY), max(covered) + timedelta(_NEARBY)
    days = {day for day in others_per_day if first <= day <= last}
    if passed_over < _FEWEST_IN_A_WEEK:
        return days
    # The latest papers are about to be scored, and must not first be learnt as passed over.
    days = covered | {day for day in days if day < today - _YET_TO_BE_SCORED}
    are_rare = picks < _RARE_PICKS * sum(others_per_day[day] for day in days)
    return days if are_rare else covered


def _comparable(examples: Examples) -> Examples:
    """Without picks that have no other papers of their time, which would teach their era."""
    others = examples.days[~examples.liked]
    before, after = (np.searchsorted(others, examples.days + d) for d in (-_NEARBY, _NEARBY))
    kept = examples.where(~examples.liked | (after - before >= _FEWEST_NEARBY))
    if kept.picks < FEWEST_PICKS:
        raise InputError(
            f"There is nothing to compare {examples.curator}'s picks with: hardly any other papers "
            f"of their days ({examples.papers[0].day} to {examples.papers[-1].day}) are stored. "
            "`brundage train` fetches some if it can reach arXiv; or use `brundage import FILE`."
        )
    if left_out := examples.picks - kept.picks:
        log.warning(
            "Left out, for lack of other papers of their time: %s.", counted(left_out, "pick")
        )
    return kept


def _with_background(covered: set[date], others_per_day: Mapping[date, int]) -> set[date]:
    others_per_week: Counter[date] = Counter()
    for day in covered:
        others_per_week[monday_of(day)] += others_per_day[day]
    days = {day for day in covered if others_per_week[monday_of(day)] >= _FEWEST_IN_A_WEEK}
    return days or covered


def _daily_quota(counts: Sequence[int], room: int) -> int:
    """The most papers a day that fit the room. Thin days are kept whole."""
    for index, count in enumerate(sorted(counts)):
        if count * (len(counts) - index) > room:
            return max(room // (len(counts) - index), 1)
        room -= count
    return max(counts, default=0)
