"""Whether a feed's hit rate has sunk from the best that it has kept up."""

from collections.abc import Sequence
from math import sqrt

from brundage.scoring.hit_rate import Tally

RECENT_EDITIONS = 15
_STRETCH_EDITIONS = 45
_FEWEST_PICKS = 30
# A fall must be this many standard errors, so that a quiet week raises no alarm.
_STANDARD_ERRORS = 3


def sunk_from(editions: Sequence[Tally], drop: float) -> Tally | None:
    """The best earlier stretch, if the recent hit rate is lower by the share `drop`.

    An average of the past would sink with the feed, and hide a fall that is slow or lasts.
    """
    recent = sum(editions[-RECENT_EDITIONS:], Tally())
    # A feed with few picks shows a fall for certain only over a longer time.
    for length in (RECENT_EDITIONS, _STRETCH_EDITIONS):
        later, best = sum(editions[-length:], Tally()), _best_stretch(editions[:-length])
        if min(later.picks, best.picks) < _FEWEST_PICKS:
            continue
        is_deep = recent.hit_rate <= (1 - drop) * _expected(best, recent)
        if is_deep and _is_certain(best, later):
            return best
    return None


def _best_stretch(editions: Sequence[Tally]) -> Tally:
    starts = range(0, max(len(editions) - _STRETCH_EDITIONS, 0) + 1, RECENT_EDITIONS)
    stretches = (sum(editions[start : start + _STRETCH_EDITIONS], Tally()) for start in starts)
    return max(stretches, key=lambda stretch: stretch.hit_rate)


def _expected(earlier: Tally, later: Tally) -> float:
    """When the curator picks less, so that there is less to hit, the model is not to blame."""
    pace = min(later.chance / earlier.chance, 1) if earlier.chance else 1
    return earlier.hit_rate * pace


def _is_certain(earlier: Tally, later: Tally) -> bool:
    pooled = (earlier + later).hit_rate
    error = sqrt(pooled * (1 - pooled) * (1 / earlier.picks + 1 / later.picks))
    return _expected(earlier, later) - later.hit_rate > _STANDARD_ERRORS * error
