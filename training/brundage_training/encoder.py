"""Adding a sentence encoder's second reading to a blend, unless later days speak against it."""

from dataclasses import replace

import numpy as np

from brundage.scoring.blend import BlendScorer
from brundage.scoring.terms import Array
from brundage.scoring.with_encoder import MOST_LANDMARKS, Encode, WithEncoder, closeness
from brundage_training.examples import Examples
from brundage_training.mixing import best_share
from brundage_training.recipe import Fitted
from brundage_training.solver import fit_logistic
from brundage_training.validation import calibration, validation_of

_FEWEST_PAPERS = 2_000
# Past both of these it takes too long, and the blend has learnt the words for itself.
_MANY_PAPERS, _MANY_PICKS = 25_000, 1_000
# How many of the best papers get the second reading.
_FEWEST_READ, _READ_FOR_EACH_PICK = 1200, 3
# It gains a few percent at this share of the mix. Fewer picks cannot tell that from chance.
_USUAL_SHARE, _PICKS_TO_TELL = 0.25, 100
_SCALE = 3.0


def add_encoder(
    encode: Encode, own: Fitted, blend: BlendScorer, examples: Examples, odds: Array, later: Array
) -> tuple[Fitted, Array]:
    """The better model, and its log-odds on the later days.

    `odds` are the blend's, held out; those of the later days come from the earlier days alone.
    """
    held = examples.where(later)
    has_learnt_enough = len(examples) >= _MANY_PAPERS and examples.picks >= _MANY_PICKS
    if len(examples) < _FEWEST_PAPERS or has_learnt_enough:
        return own, odds[later]
    reach = min(max(_READ_FOR_EACH_PICK * examples.picks, _FEWEST_READ) / len(examples), 1)
    floor = float(np.quantile(odds, 1 - reach))
    is_read = odds >= floor
    read, read_later = examples.where(is_read), later[is_read]
    if any(len(set(read.liked[part])) < 2 for part in (read_later, ~read_later)):
        return own, odds[later]
    if (vectors := encode(read.papers)) is None:
        return own.noting("The sentence encoder could not be loaded."), odds[later]

    landmarks, whitening = _landmarks(vectors)
    near = closeness(vectors, landmarks)
    x = (near - near.mean(0)) @ whitening
    trial = x[read_later] @ _fit(x[~read_later], read.where(~read_later))
    both = np.column_stack([odds[is_read][read_later], trial])
    spreads, checked = np.maximum(both.std(0), 1e-6), read.where(read_later)
    found = best_share(both / spreads, checked)
    if not found and held.picks >= _PICKS_TO_TELL:
        return own.noting("The sentence encoder did not help."), odds[later]
    share = np.average([found, _USUAL_SHARE], weights=[checked.picks, _PICKS_TO_TELL])
    mix = np.array([1 - share, share]) / spreads
    slope, offset = calibration(both @ mix, checked.liked, checked.sample_weight)
    mixed = odds[later].copy()
    mixed[is_read[later]] = slope * both @ mix + offset

    pulls = whitening @ _fit(x, read) * slope * mix[1]
    usual = float(near.mean(0) @ pulls)
    scorer = WithEncoder(blend, landmarks, pulls, usual, floor, slope * mix[0], offset)
    note = f"A sentence encoder reads the best {reach:.0%} of papers again."
    return replace(own, scorer=scorer, validation=validation_of(held, mixed)).noting(note), mixed


def _landmarks(vectors: Array) -> tuple[Array, Array]:
    """Nyström's method: closeness to some of the papers stands in for a kernel over all."""
    chosen = np.random.default_rng(0).permutation(len(vectors))[:MOST_LANDMARKS]
    landmarks = vectors[chosen].astype(np.float16).astype(np.float32)
    values, axes = np.linalg.eigh(closeness(landmarks, landmarks))
    return landmarks, axes / np.sqrt(np.maximum(values, 0) + 1e-3)


def _fit(x: Array, examples: Examples) -> Array:
    return fit_logistic(x, examples.liked, examples.fit_weights(), _SCALE * examples.picks**0.5)[0]
