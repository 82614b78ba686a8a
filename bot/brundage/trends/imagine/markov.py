"""A Markov chain over words, and its smoothed form for measuring perplexity."""

from collections import Counter
from collections.abc import Sequence
from math import exp, log
from random import Random

import numpy as np

from brundage.trends.imagine.corpus import END, Corpus
from brundage.trends.index import Numbers

_DISCOUNT = 0.8


class MarkovChain:
    """It keeps no table of transitions: it finds the positions where the last words occur."""

    def __init__(self, corpus: Corpus, order: int) -> None:
        self.words = corpus.words
        self._tokens, self._order = corpus.tokens, order
        self._positions = np.argsort(corpus.tokens[:-1], kind="stable")
        sizes = np.bincount(corpus.tokens[:-1], minlength=len(corpus.words))
        self._starts = np.append(0, np.cumsum(sizes))

    def next_token(self, before: Sequence[int], chance: Random) -> int:
        """A context that never occurred is shortened until it has."""
        positions = self._positions[self._starts[before[-1]] : self._starts[before[-1] + 1]]
        for back in range(1, min(self._order, len(before))):
            matching = positions[self._tokens[positions - back] == before[-1 - back]]
            if not len(matching):
                break
            positions = matching
        if not len(positions):
            return int(self._tokens[chance.randrange(len(self._tokens))])
        return int(self._tokens[positions[chance.randrange(len(positions))] + 1])


def windows_of(tokens: Numbers, width: int) -> Numbers:
    """For each token but the first, the `width` before it in its sentence, padded with `END`."""
    padded = np.append(np.full(width - 1, END), tokens[:-1])
    windows = np.lib.stride_tricks.sliding_window_view(padded, width)
    is_within = np.cumprod(windows[:, ::-1] != END, axis=1)[:, ::-1]
    return np.where(is_within, windows, END)


def markov_perplexity(train: Numbers, test: Numbers, vocabulary_size: int, order: int) -> float:
    """With interpolated Kneser-Ney smoothing."""
    counts = [Counter(_grams(train, order))]
    while len(counts) <= order:
        # A shorter gram counts once for each different word that comes before it.
        counts.insert(0, Counter(gram[1:] for gram in counts[0]))
    totals: Counter[tuple[int, ...]] = Counter()
    kinds: Counter[tuple[int, ...]] = Counter()
    for level in counts:
        for gram, number in level.items():
            totals[gram[:-1]] += number
            kinds[gram[:-1]] += 1

    def probability(gram: tuple[int, ...]) -> float:
        smoothed = 1 / vocabulary_size
        for size, level in enumerate(counts, 1):
            if total := totals[context := gram[-size:-1]]:
                own = max(level[gram[-size:]] - _DISCOUNT, 0)
                smoothed = (own + _DISCOUNT * kinds[context] * smoothed) / total
        return smoothed

    grams = _grams(test, order)
    return exp(-sum(log(probability(gram)) for gram in grams) / len(grams))


def _grams(tokens: Numbers, order: int) -> list[tuple[int, ...]]:
    return list(map(tuple, np.column_stack([windows_of(tokens, order), tokens[1:]]).tolist()))
