"""Honest labels: a curator's picks, and the papers that they passed over."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import compress

import numpy as np

from brundage.domain import Paper, Pick
from brundage.errors import InputError
from brundage.scoring.coverage import covered_days, monday_of
from brundage.scoring.terms import Array
from brundage.text.cleaning import counted

MOST_PAPERS = 120_000
FEWEST_PICKS = 5
_FEWEST_PASSED_OVER = 5
# A week with fewer other papers holds only what was looked up, and says nothing of a rate.
_FEWEST_IN_A_WEEK = 10


@dataclass(frozen=True, slots=True)
class Judged:
    paper: Paper
    pick: Pick


@dataclass(frozen=True)
class Examples:
    """Papers by day, oldest first, with one entry each in the arrays.

    `stands_for` is how many papers of the covered days each one represents: above 1 where those
    passed over were sampled, and 0 for a judgement outside those days, which teaches taste but
    must not count towards any rate. Calibrate and measure with these weights; fit with
    `fit_weights`.
    """

    papers: Sequence[Paper]
    liked: Array
    stands_for: Array
    rejected: Array  # The curator said "not this".

    def __len__(self) -> int:
        return len(self.papers)

    @property
    def picks(self) -> int:
        return int(self.liked.sum())

    @cached_property
    def days(self) -> Array:
        return np.array([paper.day.toordinal() for paper in self.papers])

    def where(self, mask: Array) -> "Examples":
        papers = list(compress(self.papers, mask))
        return Examples(papers, self.liked[mask], self.stands_for[mask], self.rejected[mask])

    def fit_weights(self) -> Array:
        """Weights of mean 1 under which picks and the rest weigh the same, in each half-year.

        Otherwise a list of old picks beside many recent papers would teach that old is good.
        """
        periods = (self.days.max() - self.days) // 183
        others = np.where(self.liked, 0, np.maximum(self.stands_for, 1))
        picks_in, others_in = np.bincount(periods, self.liked), np.bincount(periods, others)
        # One pick's worth is spread evenly, so that a period without picks still counts a little.
        shares = picks_in / np.maximum(others_in, 1) + 1 / others.sum()
        others = others * shares[periods]
        # A rejection says as much as a pick.
        others = np.where(self.rejected, np.maximum(others, 1), others)
        weights: Array = np.where(self.liked, 1 / self.picks, others / others.sum())
        return weights * (len(self) / 2)


def gather_examples(
    curator: str,
    judged: Sequence[Judged],
    papers_per_day: Mapping[date, int],
    papers_of: Callable[[date], Iterable[Paper]],
    today: date,
    most_papers: int = MOST_PAPERS,
) -> Examples:
    """Every judged paper, and those passed over on the covered days, sampled if too many."""
    liked = [(one.paper.day, one.pick.picked_on) for one in judged if one.pick.liked]
    if len(liked) < FEWEST_PICKS:
        raise InputError(
            f"{curator} has {counted(len(liked), 'pick')} among the stored papers, and training "
            f"needs {FEWEST_PICKS} (20 or more work better). Add some with `brundage picks add`."
        )
    picks_per_day = Counter(day for day, _ in liked)
    others_per_day = {day: papers_per_day[day] - picks_per_day[day] for day in papers_per_day}
    days = _with_background(covered_days(liked, papers_per_day, today), others_per_day)
    room = max(most_papers - len(judged), most_papers // 2)
    quota = _daily_quota([others_per_day[day] for day in days], room)

    rows = [(one.paper, one.pick.liked, float(one.paper.day in days)) for one in judged]
    judged_ids = {one.paper.id for one in judged}
    for day in sorted(days):
        others = [paper for paper in papers_of(day) if paper.id not in judged_ids]
        sample = sorted(others, key=lambda paper: zlib.crc32(paper.id.encode()))[:quota]
        rows += [(paper, False, len(others) / len(sample)) for paper in sample]
    if len(rows) - len(liked) < _FEWEST_PASSED_OVER:
        first, last = min(picks_per_day), max(picks_per_day)
        raise InputError(
            f"There is nothing to compare {curator}'s picks with: hardly any other papers from "
            f"{first} to {last} are stored. Store some with `brundage backfill --since DATE` or "
            "`brundage import FILE`."
        )
    rows.sort(key=lambda row: (row[0].day, row[0].id))
    papers = [paper for paper, _, _ in rows]
    is_liked = np.array([row[1] for row in rows])
    stands_for = np.array([row[2] for row in rows])
    if not (stands_for[is_liked].any() and stands_for[~is_liked].any()):
        stands_for = np.maximum(stands_for, 1)
    rejected = np.array([paper.id in judged_ids for paper in papers]) & ~is_liked
    return Examples(papers, is_liked, stands_for, rejected)


def _with_background(covered: set[date], others_per_day: Mapping[date, int]) -> set[date]:
    others_per_week: Counter[date] = Counter()
    for day in covered:
        others_per_week[monday_of(day)] += others_per_day[day]
    days = {day for day in covered if others_per_week[monday_of(day)] >= _FEWEST_IN_A_WEEK}
    return days or covered


def _daily_quota(counts: Sequence[int], room: int) -> int:
    """The most papers a day that fit the room. Thin days are kept whole."""
    for place, count in enumerate(sorted(counts)):
        if count * (len(counts) - place) > room:
            return max(room // (len(counts) - place), 1)
        room -= count
    return max(counts, default=0)
