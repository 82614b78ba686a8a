"""The trained LSTM as arrays and JSON, and its forward pass, which needs no Keras."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from brundage.trends.imagine.corpus import END, UNKNOWN
from brundage.trends.imagine.markov import windows_of
from brundage.trends.index import Numbers

Weights = NDArray[np.float32]

# It reads so many words before the next one, in both directions.
WINDOW = 6
_TEMPERATURE = 0.8
_WINDOWS_AT_ONCE = 1024


@dataclass(frozen=True)
class Lstm:
    """`weights` are in Keras's order: the embedding, three for each direction, two for output."""

    words: Sequence[str]
    weights: Sequence[Weights]
    report: str = ""

    def to_bytes(self) -> bytes:
        card = json.dumps({"words": self.words, "report": self.report}).encode()
        file = io.BytesIO()
        np.savez(file, np.frombuffer(card, np.uint8), *self.weights)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            card, *weights = arrays.values()
        return cls(weights=weights, **json.loads(card.tobytes()))

    def next_token(self, before: Sequence[int], chance: Random) -> int:
        scores = self.log_probabilities(np.array([([END] * WINDOW + [*before])[-WINDOW:]]))[0]
        scores[UNKNOWN] = -np.inf
        odds = np.cumsum(np.exp((scores - scores.max()) / _TEMPERATURE), dtype=np.float64)
        return int(np.searchsorted(odds, chance.random() * odds[-1], "right"))

    def perplexity(self, tokens: Numbers) -> float:
        windows, targets, total = windows_of(tokens, WINDOW), tokens[1:], 0.0
        for start in range(0, len(targets), _WINDOWS_AT_ONCE):
            batch = slice(start, start + _WINDOWS_AT_ONCE)
            scores = self.log_probabilities(windows[batch])
            total += float(scores[np.arange(len(scores)), targets[batch]].sum())
        return float(np.exp(-total / len(targets)))

    def log_probabilities(self, windows: Numbers) -> Weights:
        embedded = self.weights[0][windows.T]
        forward = _last_state(embedded, *self.weights[1:4])
        backward = _last_state(embedded[::-1], *self.weights[4:7])
        scores: Weights = np.hstack([forward, backward]) @ self.weights[7] + self.weights[8]
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        return scores


def _last_state(steps: Weights, kernel: Weights, recurrent: Weights, bias: Weights) -> Weights:
    state = cell = np.zeros((steps.shape[1], len(recurrent)), np.float32)
    for step in steps:
        admit, keep, candidate, emit = np.split(step @ kernel + state @ recurrent + bias, 4, axis=1)
        cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(candidate)
        state = _sigmoid(emit) * np.tanh(cell)
    return state


def _sigmoid(values: Weights) -> Weights:
    squashed: Weights = (1 + np.tanh(values / 2)) / 2
    return squashed
