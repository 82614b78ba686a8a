"""Mixing another model's taste into a curator's own model."""

import numpy as np

from brundage.scoring.batch import batches
from brundage.scoring.scorer import log_odds
from brundage.scoring.terms import Array
from brundage.scoring.with_prior import WithPrior
from brundage_training.examples import Examples
from brundage_training.mixing import best_share
from brundage_training.recipe import Fitted, Prior
from brundage_training.validation import average_precision, calibration, validation_of

_FEWEST_OTHERS, _OTHERS_A_PICK = 5000, 20
_USUAL_SHARE = 0.3
# The usual share counts for as much as this many held-out picks.
_WEIGHT_OF_THE_USUAL_SHARE = 20
_LEAST_SHARE = 0.1
# A prior does too well on papers whose labels it has seen, so there it may not gain much.
_MOST_SHARE_IF_SEEN = 0.5


def mix_in(prior: Prior, own: Fitted, held: Examples, margins: Array, picks: int) -> Fitted:
    """`margins` are the own model's log-odds for held-out papers."""
    kept = held.sample(max(_FEWEST_OTHERS, _OTHERS_A_PICK * held.picks))
    held, margins = held.thinned_to(kept), margins[kept]
    theirs = np.concatenate([log_odds(prior.scorer.scores(b)) for b in batches(held.papers)])
    spreads = np.maximum([margins.std(), theirs.std()], 1e-3)
    both = np.column_stack([margins, theirs]) / spreads
    share = _share(prior, both, held, picks)
    if share < _LEAST_SHARE and not prior.insisted:
        return _without(prior, own)
    share = max(share, _LEAST_SHARE)
    mixed = both @ [1 - share, share]
    validation = own.validation and validation_of(held, mixed)
    gain = _precision(held, mixed) - _precision(held, margins)
    if validation and gain <= 0 and not prior.insisted:
        return _without(prior, own)
    slope, offset = calibration(mixed, held.liked, held.sample_weight)
    own_weight, prior_weight = slope * np.array([1 - share, share]) / spreads
    scorer = WithPrior(own.scorer, prior.scorer, prior.card.kind, own_weight, prior_weight, offset)
    notes = own.notes
    if validation and prior.card.last_day >= validation.first_day:
        notes += (f"{prior.name} had seen papers of those days, so that figure may be too high.",)
    settings = own.settings | {"share of the prior": round(share, 2)}
    return Fitted(scorer, validation, settings, notes, prior.name)


def _share(prior: Prior, both: Array, held: Examples, picks: int) -> float:
    """The prior's part of the mix: what the held-out picks say, drawn towards the usual."""
    if not (found := best_share(both, held)):
        return 0
    # A model of the same curator is worth its picks.
    usual = (
        prior.card.picks / (prior.card.picks + picks)
        if prior.card.curator == held.curator
        else _USUAL_SHARE
    )
    share = float(np.average([found, usual], weights=[held.picks, _WEIGHT_OF_THE_USUAL_SHARE]))
    has_seen = prior.card.last_day >= held.papers[len(held) // 2].day
    return min(share, _MOST_SHARE_IF_SEEN) if has_seen else share


def _precision(held: Examples, scores: Array) -> float:
    return average_precision(held.liked, scores, held.graded_weights())


def _without(prior: Prior, own: Fitted) -> Fitted:
    return own.noting(f"Starting from {prior.name} did not help.")
