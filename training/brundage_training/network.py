"""Fitting the blend's network. It starts from a fixed mix, and leaves it as far as picks allow."""

import numpy as np
from scipy.special import expit

from brundage.scoring.network import Network
from brundage.scoring.terms import Array
from brundage_training.solver import fit_logistic

_SHARE_OF_PICKS = 0.1
_UNITS = 24
_INITIAL_SCALE = 0.7
_LEAST_SLOPE = 0.05
# The further the network may go from the mix, the more its runs differ, and the more are averaged.
_FEWEST_RUNS, _MOST_RUNS, _PICKS_A_RUN = 2, 12, 250
# With this many picks, half of what the network adds to the mix is kept.
_PICKS_FOR_HALF_TRUST = 100
_FEWEST_STEPS, _MOST_STEPS = 200, 800
_BATCH, _LEARNING_RATE, _WARMUP_STEPS = 256, 0.01, 20
_ADAM_BETA1, _ADAM_BETA2, _ADAM_EPSILON = 0.9, 0.99, 1e-7
_NOISE, _DROPOUT = 1.3, 0.2
# Divided by the number of picks: with few, the network stays at the mix.
_WEIGHT_DECAY, _DIRECT_WEIGHT_DECAY = 2.5, 3.0
# Smaller weights become 0, since subnormal numbers are a hundred times as slow.
_SMALLEST_WEIGHT = 1e-12


def fit_network(x: Array, liked: Array, weights: Array, mix: Array) -> Network:
    """`x` holds standardised inputs, and `mix` the weights to start from."""
    weights = weights * np.where(liked, _SHARE_OF_PICKS, 1 - _SHARE_OF_PICKS)
    weights /= weights.sum()
    margins = x @ mix.astype(x.dtype)
    (slope,), bias = fit_logistic(margins[:, None], liked, weights, liked.sum() ** 0.5)
    slope = max(slope, _LEAST_SLOPE)
    seeds = range(np.clip(liked.sum() // _PICKS_A_RUN, _FEWEST_RUNS, _MOST_RUNS))
    runs = [_descend(x, liked, weights, slope * margins + bias, seed) for seed in seeds]
    hidden, hidden_bias, out, direct, shift = zip(*runs, strict=True)
    trust = liked.sum() / (liked.sum() + _PICKS_FOR_HALF_TRUST)
    return Network(
        slope * mix + trust * np.mean(direct, 0),
        float(bias + trust * np.mean(shift)),
        np.hstack(hidden),
        np.concatenate(hidden_bias),
        trust * np.concatenate(out) / len(runs),
    )


def _descend(x: Array, liked: Array, weights: Array, start: Array, seed: int) -> list[Array]:
    """Adam on what `start` gets wrong, with noisy inputs, dropout and weight decay."""
    random, (papers, width) = np.random.default_rng(seed), x.shape
    hidden = random.normal(0, _INITIAL_SCALE / width**0.5, (width, _UNITS)).astype(np.float32)
    hidden_bias, out, direct, shift = (np.zeros(n, np.float32) for n in (_UNITS, _UNITS, width, 1))
    parameters = [hidden, hidden_bias, out, direct, shift]
    decays = [_WEIGHT_DECAY, 0, _WEIGHT_DECAY, _DIRECT_WEIGHT_DECAY, 0]
    optimisers = [
        _Adam(parameter, decay / int(liked.sum()))
        for parameter, decay in zip(parameters, decays, strict=True)
    ]
    steps = int(np.clip(liked.sum(), _FEWEST_STEPS, _MOST_STEPS))
    for step, rows in enumerate(random.choice(papers, (steps, _BATCH), p=weights)):
        clean = x[rows]
        noisy = clean + _NOISE * (random.random(clean.shape, np.float32) - 0.5)
        sums = noisy @ hidden + hidden_bias
        is_active = (sums > 0) & (random.random(sums.shape, np.float32) > _DROPOUT)
        gains = is_active / np.float32(1 - _DROPOUT)
        units = sums * gains
        chances = expit(start[rows] + clean @ direct + units @ out + shift)
        errors = ((chances - liked[rows]) / _BATCH).astype(np.float32)
        back = np.outer(errors, out) * gains
        gradients = noisy.T @ back, back.sum(0), errors @ units, errors @ clean, errors.sum()
        rate = _LEARNING_RATE * min(1, (step + 1) / _WARMUP_STEPS) * (1 - step / steps)
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.step(gradient, rate)
    return parameters


class _Adam:
    """Updates one array where it lies."""

    def __init__(self, parameter: Array, weight_decay: float) -> None:
        self._parameter, self._weight_decay = parameter, weight_decay
        self._mean, self._mean_square = np.zeros_like(parameter), np.zeros_like(parameter)

    def step(self, gradient: Array, rate: float) -> None:
        gradient = gradient + self._weight_decay * self._parameter
        self._mean += (1 - _ADAM_BETA1) * (gradient - self._mean)
        self._mean_square += (1 - _ADAM_BETA2) * (gradient * gradient - self._mean_square)
        self._parameter -= rate * self._mean / (np.sqrt(self._mean_square) + _ADAM_EPSILON)
        self._parameter[np.abs(self._parameter) < _SMALLEST_WEIGHT] = 0
