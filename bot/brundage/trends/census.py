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
    category_lists: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    # For each term, the ids of a few papers that hold it.
    samples: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    def subjects(self, names_in: Callable[[str], Iterable[str]]) -> dict[str, Numbers]:
        """How many papers bear each name, cross-lists included."""
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(self.papers))
        for column, sizes in self.category_lists.items():
            for categories, papers in sizes.items():
                for name in names_in(categories):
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
        column_of_title = np.where(in_topic(block), week[block.weekday_of_title], len(periods))
        sizes = np.bincount(column_of_title[in_range], minlength=columns)
        census.papers += sizes
        terms, titles = block.find(wanted) if len(keys) else (sampled, sampled)
        for column in np.flatnonzero(sizes).tolist():
            chosen = in_range & (column_of_title == column)
            census.terms[:, column] += np.bincount(terms[chosen[titles]], minlength=len(keys))
            if with_subjects:
                census.category_lists[column].update(block.count_category_lists(chosen))
        # One title a week for each term, so that no single group's spelling prevails.
        firsts = np.flatnonzero(np.diff(terms, prepend=-1))
        for hit in firsts[sampled[terms[firsts]] < _SAMPLES].tolist():
            census.samples[int(terms[hit])].append(block.ids[titles[hit]])
        sampled[terms[firsts]] += 1
    return census
