"""How well scores find a curator's picks. Sampled papers count for those that they stand for."""

from dataclasses import dataclass

import numpy as np

from brundage.scoring.terms import Array
from brundage_training.examples import Examples
from brundage_training.validation import average_precision

_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Volumes:
    """How many papers each cut takes. Every ranking is cut at the same ones, to compare fairly."""

    passing: float  # Of all the days together.
    posted: dict[int, float]  # By day, as is `best`.
    best: dict[int, float]

    @classmethod
    def of_feed(
        cls, later: Examples, scores: Array, threshold: float, least: int, most: int
    ) -> "Volumes":
        passing = later.sample_weight * (scores >= threshold)
        # On a day that holds only looked-up picks, any ranking would be perfect.
        days = np.unique(later.days[~later.liked]).tolist()
        posted = {
            day: float(np.clip(passing[later.days == day].sum(), least, most)) for day in days
        }
        return cls(float(passing.sum()), posted, dict.fromkeys(days, most))


@dataclass(frozen=True)
class Cut:
    """`precision` is None where no paper was taken."""

    papers: float
    precision: float | None
    recall: float


@dataclass(frozen=True)
class Figures:
    average_precision: float
    at_threshold: Cut
    at_feed_volume: Cut
    best_of_each_day: Cut


def measure(later: Examples, scores: Array, volumes: Volumes) -> Figures:
    """Equal scores share their ranks, so a constant gets exactly the figures of chance."""
    everything = np.ones(len(later), bool)

    def by_day(quotas: dict[int, float]) -> Cut:
        return _cut(later, scores, [(later.days == day, quota) for day, quota in quotas.items()])

    return Figures(
        average_precision(later.liked, scores, later.sample_weight),
        _cut(later, scores, [(everything, volumes.passing)]),
        by_day(volumes.posted),
        by_day(volumes.best),
    )


def curve(later: Examples, scores: Array) -> tuple[Array, Array]:
    """Recall and precision, as the threshold falls past each score."""
    taken, hits = _running_totals(later.liked, scores, later.sample_weight)
    return hits[1:] / hits[-1], hits[1:] / taken[1:]


def calibration_error(later: Examples, scores: Array) -> float:
    """The mean gap between promised and real pick rates, over ten bands of score."""
    bands = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    gaps = np.bincount(bands, later.sample_weight * (scores - later.liked))
    return float(np.abs(gaps).sum() / later.sample_weight.sum())


def _cut(later: Examples, scores: Array, quotas: list[tuple[Array, float]]) -> Cut:
    papers = found = 0.0
    for among, quota in quotas:
        taken, hits = _running_totals(later.liked[among], scores[among], later.sample_weight[among])
        papers += float(min(quota, taken[-1]))
        found += float(np.interp(quota, taken, hits))
    picks = float(later.sample_weight @ later.liked)
    return Cut(papers, found / papers if papers else None, found / picks)


def _running_totals(liked: Array, scores: Array, weights: Array) -> tuple[Array, Array]:
    """Papers and picks so far, from none to all, best scores first."""
    _, ranks = np.unique(-scores, return_inverse=True)
    return np.bincount(ranks + 1, weights).cumsum(), np.bincount(
        ranks + 1, weights * liked
    ).cumsum()
