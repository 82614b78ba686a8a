"""Fitting the blend's network. It starts from a fixed mix, and leaves it as far as picks allow."""

import numpy as np
from scipy.special import expit

from brundage.scoring.network import Network
from brundage.scoring.terms import Array
from brundage_training.solver import fit_logistic

_SHARE_OF_PICKS = 0.1
_UNITS = 24
# The further the network may go from the mix, the more its runs differ, and the more are averaged.
_FEWEST_RUNS, _MOST_RUNS, _PICKS_A_RUN = 4, 12, 250
_MOST_STEPS, _BATCH, _RATE = 800, 256, 0.01
_NOISE, _DROPOUT = 1.7, 0.2
# Divided by the number of picks: with few, the network stays at the mix.
_DECAY, _DIRECT_DECAY = 2.5, 3.0


def fit_network(inputs: Array, liked: Array, weights: Array, mix: Array, spread: Array) -> Network:
    """`mix` weighs the standardised inputs; `spread` is how large each looks to the network."""
    weights = weights * np.where(liked, _SHARE_OF_PICKS, 1 - _SHARE_OF_PICKS)
    weights /= weights.sum()
    centre, deviation = inputs.mean(0), inputs.std(0)
    scale = np.divide(spread, deviation, out=np.zeros_like(spread), where=deviation > 1e-4)
    x = ((inputs - centre) * scale).astype(np.float32)
    mix = mix / spread
    (slope,), bias = fit_logistic((x @ mix)[:, None], liked, weights, liked.sum() ** 0.5)
    start = max(slope, 0.05) * mix
    seeds = range(np.clip(liked.sum() // _PICKS_A_RUN, _FEWEST_RUNS, _MOST_RUNS))
    runs = [_descend(x, liked, weights, x @ start + bias, seed) for seed in seeds]
    hidden, hidden_bias, out, direct, shift = zip(*runs, strict=True)
    mean_of_runs = Network(
        start + np.mean(direct, 0),
        float(bias + np.mean(shift)),
        np.hstack(hidden),
        np.concatenate(hidden_bias),
        np.concatenate(out) / len(runs),
    )
    return mean_of_runs.after(np.diag(scale), -centre * scale)


def _descend(x: Array, liked: Array, weights: Array, start: Array, seed: int) -> list[Array]:
    """Adam on what `start` gets wrong, with noisy inputs, dropout and weight decay."""
    random, (papers, width) = np.random.default_rng(seed), x.shape
    first = random.normal(0, 0.7 / width**0.5, (width, _UNITS))
    parts = [
        part.astype(np.float32) for part in (first, *map(np.zeros, (_UNITS, _UNITS, width, 1)))
    ]
    hidden, hidden_bias, out, direct, shift = parts
    decays = [decay / int(liked.sum()) for decay in (_DECAY, 0, _DECAY, _DIRECT_DECAY, 0)]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    steps = min(_MOST_STEPS, 50 + papers // 10)
    for step, rows in enumerate(random.choice(papers, (steps, _BATCH), p=weights)):
        clean = x[rows]
        noisy = clean + _NOISE * (random.random(clean.shape, np.float32) - 0.5)
        sums = noisy @ hidden + hidden_bias
        gates = (sums > 0) & (random.random(sums.shape, np.float32) > _DROPOUT)
        gains = gates / np.float32(1 - _DROPOUT)
        guesses = expit(start[rows] + clean @ direct + (sums * gains) @ out + shift)
        errors = ((guesses - liked[rows]) / _BATCH).astype(np.float32)
        back = np.outer(errors, out) * gains
        gradients = (
            noisy.T @ back,
            back.sum(0),
            errors @ (sums * gains),
            errors @ clean,
            errors.sum(),
        )
        rate = _RATE * min(1, (step + 1) / 20) * (1 - step / steps)
        for part, slope, decay, mean, square in zip(
            parts, gradients, decays, means, squares, strict=True
        ):
            decayed = slope + decay * part
            mean += 0.1 * (decayed - mean)
            square += 0.01 * (decayed * decayed - square)
            part -= rate * mean / (np.sqrt(square) + 1e-7)
            part[np.abs(part) < 1e-12] = 0  # Subnormal numbers are a hundred times as slow.
    return parts
