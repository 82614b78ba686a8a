"""Exact counts of some terms, or of all subjects, period by period, in one pass over the blocks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from brundage.trends.index import Block, Keys, Mask, Numbers, Wanted
from brundage.trends.periods import Period

_SAMPLES = 30


@dataclass
class Census:
    """Column 0 is the first period. The last column is for the range's titles in other topics."""

    papers: Numbers
    terms: Numbers
    listings: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # For each term, the ids of a few papers that hold it.
    samples: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    def subjects(self, names_in: Callable[[str], Iterable[str]]) -> dict[str, Numbers]:
        """How many papers bear each name, cross-lists included."""
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(self.papers))
        for column, listings in self.listings.items():
            for listing, papers in listings.items():
                for name in names_in(listing):
                    counts[name][column] += papers
        return {name: np.array(counts[name]) for name in sorted(counts)}


def take_census(
    blocks: Iterable[Block],
    periods: Sequence[Period],
    in_topic: Callable[[Block], Mask],
    keys: Keys,
    *,
    with_subjects: bool,
) -> Census:
    columns = len(periods) + 1
    census = Census(np.zeros(columns, np.int64), np.zeros((len(keys), columns), np.int64))
    wanted, starts = Wanted(keys), np.array([period.first.toordinal() for period in periods])
    sampled = np.zeros(len(keys), np.int64)
    for block in blocks:
        in_range = block.between(periods[0].first, periods[-1].last)
        week = np.searchsorted(starts, block.week.toordinal() + np.arange(7), "right") - 1
        column = np.where(in_topic(block), week[block.weekday_of_title], len(periods))
        sizes = np.bincount(column[in_range], minlength=columns)
        census.papers += sizes
        terms, titles = block.find(wanted) if len(keys) else (sampled, sampled)
        for place in np.flatnonzero(sizes).tolist():
            chosen = in_range & (column == place)
            census.terms[:, place] += np.bincount(terms[chosen[titles]], minlength=len(keys))
            if with_subjects:
                census.listings[place].update(block.count_listings(chosen))
        # One title a week for each term, so that no single group's spelling prevails.
        firsts = np.flatnonzero(np.diff(terms, prepend=-1))
        for hit in firsts[sampled[terms[firsts]] < _SAMPLES].tolist():
            census.samples[int(terms[hit])].append(block.ids[titles[hit]])
        sampled[terms[firsts]] += 1
    return census
