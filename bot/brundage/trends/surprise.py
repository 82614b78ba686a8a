"""The test of a rise.

If a term is no commoner than it was, each title that holds it is recent with a known chance. The
test asks how unlikely it is that so many of them are. Being conditional on the number of titles,
it needs no estimate of the term's past rate, which for a new term would be zero.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from brundage.trends.index import Mask, Numbers

Floats = NDArray[np.float64]

_SMALLEST = 1e-300
_SURPRISE_OF_A_SURGE = 3
_ODDS_OF_A_FLOOD = 2


def chances_by_group(recent: Mask, groupings: Sequence[Numbers]) -> Floats:
    """Each title's chance of being recent, given its groups, from the coarsest to the finest.

    Only a group that clearly surged or sank gets a chance of its own. A new idea brings a few
    papers to its own subject too, and allowing for those would explain the idea away. Within a
    flooded group every finer one gets its own: some of them may not have been read at all before.
    """
    strata = np.zeros(len(recent), np.int64)
    shares = _shares(groupings[0], recent)
    # The middle of the past is not moved by a flood, however large.
    chances = np.full(len(recent), np.median(shares[~recent]) or recent.mean())
    flooded = np.zeros(len(recent), np.bool_)
    for groups in groupings:
        apart = _stands_apart(groups, recent, chances)
        strata = np.where(apart | flooded, strata.max() + 1 + groups, strata)
        before, chances = chances, _shares(strata, recent)
        flooded = apart & (chances * (1 - before) >= _ODDS_OF_A_FLOOD * before * (1 - chances))
    return chances


def _stands_apart(groups: Numbers, recent: Mask, chances: Floats) -> Mask:
    """For each title, whether its group has clearly more recent titles than expected, or fewer."""
    total = np.bincount(groups)
    seen = np.bincount(groups[recent], minlength=len(total))
    expected = np.bincount(groups, chances).astype(np.float64)
    more = rough_surprise(seen, total, expected)
    fewer = rough_surprise(total - seen, total, total - expected)
    apart: Mask = np.maximum(more, fewer) >= _SURPRISE_OF_A_SURGE
    return apart[groups]


def _shares(groups: Numbers, recent: Mask) -> Floats:
    shares: Floats = np.bincount(groups, recent) / np.bincount(groups).clip(min=1)
    return shares[groups]


def surprise(recent: int, chances: Floats) -> float:
    """-log10 of the probability that at least `recent` titles with these chances are recent."""
    distribution = np.ones(1)
    for chance, titles in zip(*np.unique(chances[chances > 0], return_counts=True), strict=True):
        distribution = np.convolve(distribution, _binomial(int(titles), float(chance)))
    return float(-np.log10(max(distribution[recent:].sum(), _SMALLEST)))


def rough_surprise(recent: Numbers, total: Numbers, expected: Floats) -> Floats:
    """Chernoff's bound for many terms at once. It is a little lower than `surprise`."""

    def part(seen: Numbers, predicted: Floats) -> Floats:
        logarithms: Floats = np.log10(seen.clip(min=1) / predicted.clip(min=1e-9))
        return seen * logarithms

    bound = part(recent, expected) + part(total - recent, total - expected)
    return np.where(recent > expected, bound, 0)


def _binomial(trials: int, chance: float) -> Floats:
    if chance >= 1:
        return np.append(np.zeros(trials), 1)
    hits = np.arange(1, trials + 1)
    steps = np.log((trials - hits + 1) / hits * chance / (1 - chance))
    logarithms: Floats = trials * np.log1p(-chance) + np.append(0, np.cumsum(steps))
    return np.exp(logarithms)
