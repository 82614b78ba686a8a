"""Validation, which goes forward in time, and calibration."""

import numpy as np
from scipy.optimize import minimize

from brundage.scoring.card import Validation
from brundage.scoring.scorer import probability
from brundage.scoring.terms import Array
from brundage_training.examples import Examples

_LATER_SHARE = 0.2
_FEWEST_LATER_PICKS = 15
# Of calibration, for standardised margins. The slope has a normal prior around 1.
_SLOPE_BOUNDS, _OFFSET_BOUNDS, _SLOPE_VARIANCE = (0.02, 20), (-40, 40), 2
_BEST_OF_A_DAY = 10
ROUNDING = 1e-4


def later_days(examples: Examples) -> Array | None:
    """A mask of the last days, which hold a fifth of the picks. None if there are too few."""
    counts = examples.sample_weight > 0
    pick_days = examples.days[examples.liked & counts]
    held = max(round(_LATER_SHARE * len(pick_days)), _FEWEST_LATER_PICKS)
    if len(pick_days) < 3 * held:
        return None
    later: Array = examples.days >= pick_days[-held]
    has_both = all(
        (part & examples.liked).sum() >= _FEWEST_LATER_PICKS and (part & ~examples.liked).any()
        for part in (later & counts, ~later)
    )
    return later if has_both else None


def average_precision(liked: Array, scores: Array, weights: Array) -> float:
    """As scikit-learn defines it, whose import takes longer than a small fit."""
    _, groups = np.unique(-scores, return_inverse=True)
    hits, seen = np.bincount(groups, weights * liked), np.cumsum(np.bincount(groups, weights))
    return float(hits @ (np.cumsum(hits) / np.maximum(seen, 1e-12)) / hits.sum())


def validation_of(later: Examples, scores: Array) -> Validation:
    counts = later.sample_weight > 0
    counted = later.where(counts)
    return Validation(
        first_day=counted.papers[0].day,
        last_day=counted.papers[-1].day,
        papers=round(counted.sample_weight.sum()),
        picks=counted.picks,
        average_precision=average_precision(counted.liked, scores[counts], counted.sample_weight),
        hit_rate=_hit_rate(counted, scores[counts]),
        chance=float(np.average(counted.liked, weights=counted.sample_weight)),
    )


def _hit_rate(examples: Examples, scores: Array) -> float | None:
    """The share of picks among each day's best. None where sampling has blurred the top."""
    if (examples.sample_weight > 1).any():
        return None
    hits = []
    for day in np.unique(examples.days[~examples.liked]):
        rows = np.flatnonzero(examples.days == day)
        hits += examples.liked[rows[np.argsort(-scores[rows])[:_BEST_OF_A_DAY]]].tolist()
    return float(np.mean(hits))


def spread_of(values: Array) -> float:
    """The standard deviation; or 1, if the values differ only by rounding."""
    spread = float(values.std())
    return spread if spread > ROUNDING else 1.0


def calibration(margins: Array, liked: Array, sample_weight: Array) -> tuple[float, float]:
    """The slope and offset that turn held-out margins into log-odds.

    The slope stays above zero, so that a handful of picks cannot turn the order over.
    """
    centre, spread = margins.mean(), spread_of(margins)
    standard = (margins - centre) / spread
    picks, total = sample_weight @ liked, sample_weight.sum()

    def loss(point: Array) -> tuple[float, Array]:
        log_odds = point[0] * standard + point[1]
        errors = sample_weight * (probability(log_odds) - liked)
        log_loss = sample_weight @ (np.logaddexp(0, log_odds) - liked * log_odds)
        pull = (point[0] - 1) / _SLOPE_VARIANCE
        value = log_loss + pull * (point[0] - 1) / 2
        return value, np.array([errors @ standard + pull, errors.sum()])

    start = [1, np.log((picks + 0.5) / (total - picks + 0.5))]
    slope, offset = minimize(loss, start, jac=True, bounds=[_SLOPE_BOUNDS, _OFFSET_BOUNDS]).x
    return float(slope / spread), float(offset - slope * centre / spread)
