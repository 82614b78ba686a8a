"""Whether a feed's hit rate has sunk from the best that it has kept up."""

from collections.abc import Sequence
from itertools import accumulate
from math import sqrt

from brundage.scoring.hit_rate import Tally

RECENT_EDITIONS = 15
_STRETCH_EDITIONS = 45
_FEWEST_PICKS = 30
# A fall must be this many standard errors, so that a quiet week raises no alarm.
_STANDARD_ERRORS = 3.3


def sunk_from(editions: Sequence[Tally], drop: float) -> Tally | None:
    """The stretch from which the hit rate fell by the share `drop`, until half of that is made up.

    With one bar for both, a feed near it would raise and end its alert every few days.
    """
    history, sunk = _History(editions), None
    for end in range(RECENT_EDITIONS + 1, len(editions) + 1):
        recent = history.stretch(end, RECENT_EDITIONS)
        if not sunk:
            sunk = _certainly_sunk_from(history, end, recent, drop)
        elif not _is_below(sunk, recent, drop / 2):
            sunk = None
    return sunk


class _History:
    def __init__(self, editions: Sequence[Tally]) -> None:
        self._totals = list(accumulate(editions, initial=Tally()))
        # An average of the past would sink with the feed, and hide a fall that is slow or lasts.
        self.best_before = [Tally()]
        for end in range(1, len(self._totals)):
            stretch, best = self.stretch(end, _STRETCH_EDITIONS), self.best_before[-1]
            # Comparing every stretch would make the best one mere luck.
            is_better = end % RECENT_EDITIONS == 0 and stretch.hit_rate > best.hit_rate
            self.best_before.append(stretch if end <= _STRETCH_EDITIONS or is_better else best)

    def stretch(self, end: int, length: int) -> Tally:
        return self._totals[end] - self._totals[max(end - length, 0)]


def _certainly_sunk_from(history: _History, end: int, recent: Tally, drop: float) -> Tally | None:
    # A feed with few picks shows a fall for certain only over a longer time.
    for length in (RECENT_EDITIONS, _STRETCH_EDITIONS):
        later, best = history.stretch(end, length), history.best_before[max(end - length, 0)]
        has_enough = min(later.picks, best.picks) >= _FEWEST_PICKS
        if has_enough and _is_below(best, recent, drop) and _is_certain(best, later):
            return best
    return None


def _is_below(best: Tally, recent: Tally, drop: float) -> bool:
    return recent.hit_rate <= (1 - drop) * _expected(best, recent)


def _expected(earlier: Tally, later: Tally) -> float:
    """When the curator picks less, so that there is less to hit, the model is not to blame."""
    pace = min(later.chance / earlier.chance, 1) if earlier.chance else 1
    return earlier.hit_rate * pace


def _is_certain(earlier: Tally, later: Tally) -> bool:
    pooled = (earlier + later).hit_rate
    error = sqrt(pooled * (1 - pooled) * (1 / earlier.picks + 1 / later.picks))
    return _expected(earlier, later) - later.hit_rate > _STANDARD_ERRORS * error
