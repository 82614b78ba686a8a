"""How many titles hold each of the commoner terms of a long stretch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from brundage.trends.index import Block, Keys, Mask, Numbers

# To bound memory, terms are merged in batches of this size, and those seen once in it are dropped.
_TERMS_AT_ONCE = 600_000
_MOST_TERMS_KEPT = 20_000


@dataclass(frozen=True)
class Tally:
    """A count may be a few short, so a tally nominates terms and the blocks give the figures."""

    papers: int
    terms: Keys
    counts: Numbers

    @classmethod
    def of(cls, chosen_titles: Iterable[tuple[Block, Mask]]) -> Self:
        tally = cls(0, np.empty(0, np.uint64), np.empty(0, np.int64))
        papers, waiting = 0, [tally.terms]
        for block, chosen in chosen_titles:
            if not chosen.any():
                continue
            papers += int(chosen.sum())
            waiting.append(block.terms(chosen))
            if sum(map(len, waiting)) >= _TERMS_AT_ONCE:
                tally, waiting = tally._with(papers, waiting), [tally.terms[:0]]
        return tally._with(papers, waiting)

    @classmethod
    def unpack(cls, papers: int, terms: bytes, counts: bytes) -> Self:
        return cls(
            papers, np.frombuffer(terms, "<u8"), np.frombuffer(counts, "<i4").astype(np.int64)
        )

    def pack(self) -> tuple[int, bytes, bytes]:
        return self.papers, self.terms.astype("<u8").tobytes(), self.counts.astype("<i4").tobytes()

    def counts_of(self, keys: Keys) -> Numbers:
        if not len(self.terms):
            return np.zeros(len(keys), np.int64)
        nearest = np.searchsorted(self.terms, keys).clip(max=len(self.terms) - 1)
        return np.where(self.terms[nearest] == keys, self.counts[nearest], 0)

    def _with(self, papers: int, occurrences: list[Keys]) -> Self:
        new, counts = np.unique(np.concatenate(occurrences), return_counts=True)
        repeated = counts > 1
        terms, index = np.unique(np.concatenate([self.terms, new[repeated]]), return_inverse=True)
        sums = np.bincount(index, np.concatenate([self.counts, counts[repeated]])).astype(np.int64)
        kept = np.sort(np.argsort(-sums, kind="stable")[:_MOST_TERMS_KEPT])
        return type(self)(papers, terms[kept], sums[kept])


def commonest_terms(tallies: Sequence[Tally], most: int) -> Keys:
    """Those with the highest count in any one tally."""
    order = np.argsort(-np.concatenate([tally.counts for tally in tallies]), kind="stable")
    every = np.concatenate([tally.terms for tally in tallies])[order]
    terms, first_positions = np.unique(every, return_index=True)
    commonest: Keys = terms[np.sort(np.argsort(first_positions)[:most])]
    return commonest
