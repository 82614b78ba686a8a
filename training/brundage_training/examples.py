"""Honest labels: a curator's picks, and the papers that they passed over."""

import logging
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import compress

import numpy as np

from brundage.domain import Paper, Pick
from brundage.errors import InputError
from brundage.scoring.coverage import covered_days
from brundage.scoring.terms import Array
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of

log = logging.getLogger(__name__)

MOST_PAPERS = 120_000
FEWEST_PICKS = 5
_HALF_A_YEAR = 183
# A pick needs this many other papers within this many days.
_FEWEST_NEARBY, _NEARBY = 5, 90
# A week with fewer other papers holds only what was looked up, and says nothing of a rate.
_FEWEST_IN_A_WEEK = 10


@dataclass(frozen=True, slots=True)
class Judged:
    paper: Paper
    pick: Pick


@dataclass(frozen=True)
class Examples:
    """Papers by day, oldest first, with one entry each in the arrays.

    `sample_weight` is how many papers of the covered days each one represents: above 1 where those
    passed over were sampled, and 0 for a judgement outside those days, which teaches taste but
    must not count towards any rate. Calibrate and measure with these weights; fit with
    `fit_weights`.
    """

    papers: Sequence[Paper]
    liked: Array
    sample_weight: Array
    rejected: Array  # The curator said "not this".
    curator: str = ""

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
        return Examples(
            papers, self.liked[mask], self.sample_weight[mask], self.rejected[mask], self.curator
        )

    def sample(self, most_others: int) -> Array:
        """A mask of every judged paper, and of about this many of those passed over."""
        judged = self.liked | self.rejected
        # Each half-year keeps the share that it has in fitting, so that thin ones are kept whole.
        weights = np.where(judged, 0, self.fit_weights())
        chances = weights * most_others / max(weights.sum(), 1e-9)
        lucky = np.random.default_rng(0).random(len(self)) < chances
        kept: Array = judged | lucky | (len(self) - judged.sum() <= most_others)
        return kept

    def thinned_to(self, kept: Array) -> "Examples":
        """The papers of a `sample`, each standing for more."""
        others = self.sample_weight * ~(self.liked | self.rejected)
        growth = np.bincount(self._periods, others) / np.maximum(
            np.bincount(self._periods, others * kept), 1e-9
        )
        sample_weight = np.where(others > 0, others * growth[self._periods], self.sample_weight)
        return replace(self, sample_weight=sample_weight).where(kept)

    def thinned(self, most_others: int) -> "Examples":
        return self.thinned_to(self.sample(most_others))

    @cached_property
    def _periods(self) -> Array:
        periods: Array = (self.days.max() - self.days) // _HALF_A_YEAR
        return periods

    def fit_weights(self) -> Array:
        """Weights of mean 1 under which picks and the rest weigh the same, in each half-year.

        Otherwise a list of old picks beside many recent papers would teach that old is good.
        """
        periods = self._periods
        others = np.where(self.liked, 0, np.maximum(self.sample_weight, 1))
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
    if (picks := sum(one.pick.liked for one in judged)) < FEWEST_PICKS:
        raise InputError(
            f"{curator} has {counted(picks, 'pick')} among the stored papers, and training needs "
            f"{FEWEST_PICKS} (20 or more work better). Add some with `brundage picks add`."
        )
    liked = [(one.paper.day, one.pick.picked_on) for one in judged if one.pick.liked]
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
    rows.sort(key=lambda row: (row[0].day, row[0].id))
    papers = [paper for paper, _, _ in rows]
    is_liked, sample_weight = (np.array([row[place] for row in rows]) for place in (1, 2))
    rejected = np.array([paper.id in judged_ids for paper in papers]) & ~is_liked
    examples = _comparable(Examples(papers, is_liked, sample_weight, rejected, curator))
    if all(examples.sample_weight[side].any() for side in (examples.liked, ~examples.liked)):
        return examples
    return replace(examples, sample_weight=np.maximum(examples.sample_weight, 1))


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
    for place, count in enumerate(sorted(counts)):
        if count * (len(counts) - place) > room:
            return max(room // (len(counts) - place), 1)
        room -= count
    return max(counts, default=0)
