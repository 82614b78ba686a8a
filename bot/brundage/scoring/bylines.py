"""The authors of some papers, in order, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from brundage.domain import Paper
from brundage.scoring.terms import Array, label_keys
from brundage.scoring.traits import author_label

# Of a large collaboration, only this many first and last names are read.
_FIRST_NAMES, _LAST_NAMES = 30, 10


@dataclass(frozen=True)
class Bylines:
    """`keys` and `rows` have an entry for each signature; `sizes` and `days` for each paper."""

    keys: Array
    rows: Array
    sizes: Array
    days: Array

    @classmethod
    def of(cls, papers: Sequence[Paper]) -> "Bylines":
        names = [_labels(paper.authors) for paper in papers]
        sizes = np.array([len(some) for some in names], np.int64)
        days = np.array([paper.day.toordinal() for paper in papers], np.int32)
        rows = np.repeat(np.arange(len(papers)), sizes)
        return cls(label_keys(chain.from_iterable(names)), rows, sizes, days)

    def part(self, start: int, stop: int) -> "Bylines":
        """Those of the papers from row `start` up to row `stop`."""
        first, end = np.searchsorted(self.rows, [start, stop])
        rows = self.rows[first:end] - start
        return Bylines(self.keys[first:end], rows, self.sizes[start:stop], self.days[start:stop])

    # Each of these turns a value for each signature into one for each paper, 0 if it has none.

    def total(self, values: Array) -> Array:
        return np.bincount(self.rows, values, len(self.sizes))

    def mean(self, values: Array) -> Array:
        means: Array = self.total(values) / np.maximum(self.sizes, 1)
        return means

    def best(self, values: Array) -> Array:
        best = self.first(values)
        np.maximum.at(best, self.rows, values)
        return best

    def first(self, values: Array) -> Array:
        return self._at(values, np.cumsum(self.sizes) - self.sizes)

    def last(self, values: Array) -> Array:
        return self._at(values, np.cumsum(self.sizes) - 1)

    def _at(self, values: Array, indices: Array) -> Array:
        return np.where(self.sizes > 0, np.append(values, 0)[indices], 0)


def _labels(authors: Sequence[str]) -> list[str]:
    kept = [*authors[:_FIRST_NAMES], *authors[_FIRST_NAMES:][-_LAST_NAMES:]]
    return [label for label in dict.fromkeys(map(author_label, kept)) if label]
