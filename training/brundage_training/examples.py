"""Labelled papers: a curator's picks, and the papers that they passed over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from brundage.domain import Paper
from brundage.scoring.terms import Array

FEWEST_PICKS = 5
# Up to this many picks are learnt from in seconds, so that a thumb can act by the next edition.
SHORT_LIST = 200
_HALF_A_YEAR = 183
# Votes count up to this quantile of the picks' votes, so that a few hits do not drown the rest.
_VOTES_CAPPED_AT = 0.9
# One rejection weighs as much as a pick. All together stay under this share of the background.
_REJECTIONS_SHARE = 0.5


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
    votes: Array | None = None  # NaN where they are not known.

    def __len__(self) -> int:
        return len(self.papers)

    @property
    def picks(self) -> int:
        return int(self.liked.sum())

    @cached_property
    def emphasis(self) -> Array:
        """How much each paper counts as a pick: 0 if it is none, and 1 for the average pick."""
        emphasis = self.liked.astype(np.float64)
        if self.votes is not None and (voted := self.liked & ~np.isnan(self.votes)).any():
            votes = np.maximum(self.votes[voted], 0)
            capped = 1 + np.minimum(votes, np.quantile(votes, _VOTES_CAPPED_AT))
            emphasis[voted] = capped / capped.mean()
        return emphasis

    @property
    def effective_picks(self) -> float:
        """Kish's effective sample size: the number of picks, or less where votes differ."""
        return float(self.emphasis.sum() ** 2 / (self.emphasis**2).sum())

    @cached_property
    def days(self) -> Array:
        return np.array([paper.day.toordinal() for paper in self.papers])

    def where(self, mask: Array) -> "Examples":
        papers = list(compress(self.papers, mask))
        votes = None if self.votes is None else self.votes[mask]
        liked, rejected = self.liked[mask], self.rejected[mask]
        return Examples(papers, liked, self.sample_weight[mask], rejected, self.curator, votes)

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

    def graded_weights(self) -> Array:
        """To measure with, where a pick should count by its votes."""
        weights: Array = self.sample_weight * np.where(self.liked, self.emphasis, 1)
        return weights

    def fit_weights(self) -> Array:
        """Weights of mean 1 under which picks and the rest weigh the same, in each half-year.

        Otherwise a list of old picks beside many recent papers would teach that old is good.
        """
        periods = self._periods
        others = np.where(self.liked, 0, np.maximum(self.sample_weight, 1))
        picks_in, others_in = np.bincount(periods, self.emphasis), np.bincount(periods, others)
        # One pick's worth is spread evenly, so that a period without picks still counts a little.
        shares = picks_in / np.maximum(others_in, 1) + 1 / others.sum()
        others = others * shares[periods]
        rejection = 1 / (1 + self.rejected.sum() / (_REJECTIONS_SHARE * self.picks))
        others = np.where(self.rejected, np.maximum(others, rejection), others)
        weights: Array = np.where(self.liked, self.emphasis / self.picks, others / others.sum())
        return weights * (len(self) / 2)
