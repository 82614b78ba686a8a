"""A new model against the one in use, on the latest picks, which neither has learnt from."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from brundage.scoring.batch import batches
from brundage.scoring.scorer import Scorer
from brundage.scoring.terms import Array
from brundage_training.examples import Examples
from brundage_training.validation import average_precision

FEWEST_TRIAL_PICKS = 10
_USUAL_DAYS = 14
_USUAL_PICKS = 30
_RESAMPLES = 200
# An equal model leads by this many standard errors in one trial of two hundred.
_CLEAR_LEAD = 2.6


@dataclass(frozen=True)
class Trial:
    """Both models' average precision, and the standard error of the difference.

    A pick counts by its votes, as in training.
    """

    picks: int
    old: float
    new: float
    noise: float

    @property
    def is_won(self) -> bool:
        return self.new >= self.old

    @property
    def is_clearly_won(self) -> bool:
        return self.picks >= _USUAL_PICKS and self.new - self.old > _CLEAR_LEAD * self.noise


def trial_days(examples: Examples, seen_until: date) -> tuple[date, date] | None:
    """The last two judged weeks, or more for a curator who picks seldom. None if too few picks."""
    unseen = (examples.sample_weight > 0) & (examples.days > seen_until.toordinal())
    pick_days = examples.days[unseen & examples.liked]
    if len(pick_days) < FEWEST_TRIAL_PICKS:
        return None
    # Of few picks a third is left out, so that the new model has something to learn.
    held = min(_USUAL_PICKS, max(len(pick_days) * 2 // 3, FEWEST_TRIAL_PICKS))
    last = examples.days[unseen].max()
    first = max(min(last - _USUAL_DAYS + 1, pick_days[-held]), seen_until.toordinal() + 1)
    return date.fromordinal(first), date.fromordinal(last)


def hold_trial(old: Scorer, new: Scorer, examples: Examples) -> Trial:
    pairs = [(old.scores(batch), new.scores(batch)) for batch in batches(examples.papers)]
    old_scores, new_scores = np.hstack(pairs)

    def precisions(weights: Array) -> tuple[float, float]:
        return (
            average_precision(examples.liked, old_scores, weights),
            average_precision(examples.liked, new_scores, weights),
        )

    weights = examples.graded_weights()
    # The Bayesian bootstrap: no resample is left without picks.
    rng = np.random.default_rng(0)
    draws = (rng.exponential(size=len(examples)) for _ in range(_RESAMPLES))
    leads = np.diff([precisions(weights * draw) for draw in draws])
    return Trial(examples.picks, *precisions(weights), float(leads.std()))
