"""Adding a sentence encoder's second reading to a blend, if later days show that it pays."""

from dataclasses import replace

import numpy as np

from brundage.scoring.blend import BlendScorer
from brundage.scoring.terms import Array
from brundage.scoring.with_encoder import MOST_LANDMARKS, Encode, WithEncoder, closeness
from brundage_training.examples import Examples
from brundage_training.recipe import Fitted
from brundage_training.solver import fit_logistic
from brundage_training.validation import average_precision, calibration, validation_of

# With more papers it takes too long, and the blend has learnt their words for itself.
_FEWEST_PAPERS, _MOST_PAPERS = 2_000, 25_000
# The share of papers that get the second reading.
_LEAST_READ, _READ_FOR_EACH_PICK = 0.1, 3
_SCALE = 3.0


def add_encoder(
    encode: Encode, own: Fitted, blend: BlendScorer, examples: Examples, odds: Array, later: Array
) -> tuple[Fitted, Array]:
    """The better model, and its log-odds on the later days.

    `odds` are the blend's, held out; those of the later days come from the earlier days alone.
    """
    held = examples.where(later)
    if not _FEWEST_PAPERS <= len(examples) < _MOST_PAPERS:
        return own, odds[later]
    share = np.clip(_READ_FOR_EACH_PICK * examples.picks / len(examples), _LEAST_READ, 1)
    floor = float(np.quantile(odds, 1 - share))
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
    halves = 1 / np.maximum(both.std(0), 1e-6)
    slope, offset = calibration(
        both @ halves, read.liked[read_later], read.sample_weight[read_later]
    )
    mixed = odds[later].copy()
    mixed[is_read[later]] = slope * both @ halves + offset
    validation = validation_of(held, mixed)
    weights = held.graded_weights()
    with_it, without = (average_precision(held.liked, one, weights) for one in (mixed, odds[later]))
    if with_it <= without:
        return own.noting("The sentence encoder did not help."), odds[later]

    pulls = whitening @ _fit(x, read) * slope * halves[1]
    usual = float(near.mean(0) @ pulls)
    scorer = WithEncoder(blend, landmarks, pulls, usual, floor, slope * halves[0], offset)
    note = f"A sentence encoder reads the best {share:.0%} of papers again."
    return replace(own, scorer=scorer, validation=validation).noting(note), mixed


def _landmarks(vectors: Array) -> tuple[Array, Array]:
    """Nyström's method: closeness to some of the papers stands in for a kernel over all."""
    chosen = np.random.default_rng(0).permutation(len(vectors))[:MOST_LANDMARKS]
    landmarks = vectors[chosen].astype(np.float16).astype(np.float32)
    values, axes = np.linalg.eigh(closeness(landmarks, landmarks))
    return landmarks, axes / np.sqrt(np.maximum(values, 0) + 1e-3)


def _fit(x: Array, examples: Examples) -> Array:
    return fit_logistic(x, examples.liked, examples.fit_weights(), _SCALE * examples.picks**0.5)[0]
