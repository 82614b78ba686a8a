"""Ranking words or subjects by how their counts changed from period to period."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from brundage.trends.index import Numbers
from brundage.trends.periods import Period
from brundage.trends.question import By
from brundage.trends.surprise import Floats

_NEARLY_WHOLE = 0.9
_THIN_SHARE = 0.1
_NEVER_THIN = 1000
_FEWEST_TITLES = 5
_STANDARD_ERRORS = 3.5


def ranking(scores: Floats | Numbers) -> list[int]:
    """The rows whose score is above zero, best first."""
    rows = np.flatnonzero(scores > 0)
    order: list[int] = rows[np.argsort(-scores[rows], kind="stable")].tolist()
    return order


def _comparable(periods: Sequence[Period], papers: Numbers) -> list[int]:
    """The periods that are neither thin nor far from whole; failing two such, the next best."""
    rates = papers / np.array([period.coverage for period in periods])
    following = np.append(rates[1:], 0)
    floor = np.maximum(min(_NEVER_THIN, _THIN_SHARE * rates.max()), _THIN_SHARE * following)
    stocked = [int(column) for column in np.flatnonzero((rates >= floor) & (papers > 0))]
    whole = [column for column in stocked if periods[column].coverage >= _NEARLY_WHOLE]
    return whole if len(whole) >= 2 else stocked


def pairs_compared(by: By, periods: Sequence[Period], papers: Numbers) -> list[tuple[int, int]]:
    columns = _comparable(periods, papers)
    if by is By.JUMP:
        return [
            (before, after)
            for before, after in pairwise(columns)
            if (periods[after].first - periods[before].last).days == 1
        ]
    return [(columns[0], columns[-1])] if len(columns) >= 2 else []


def score_change(
    by: By,
    counts: Numbers,
    periods: Sequence[Period],
    papers: Numbers,
    pairs: Sequence[tuple[int, int]],
) -> tuple[Floats, Numbers]:
    """Each row's greatest change over a pair of periods (its columns), and which pair that is."""
    greatest, which = np.zeros(len(counts)), np.zeros(len(counts), np.int64)
    for number, (start, end) in enumerate(pairs):
        before, after = counts[:, start], counts[:, end]
        if by is By.COUNT:
            change = np.round(after / periods[end].coverage - before / periods[start].coverage)
        else:
            change = _sure_gain(before, int(papers[start]), after, int(papers[end]))
        which[change > greatest] = number
        greatest = np.maximum(greatest, change)
    return greatest, which


def score_typical(
    inside: Numbers, papers: int, outside: Numbers, other_papers: int
) -> tuple[Floats, Floats]:
    """A score for being both common in the topic and rare elsewhere, and the ratio of shares."""
    share = inside / papers
    ratio = share / (outside.clip(min=1) / other_papers)
    is_sure = _sure_gain(outside, other_papers, inside, papers) > 0
    return is_sure * share * np.log(ratio.clip(min=1)), ratio


def _sure_gain(before: Numbers, of_before: int, after: Numbers, of_after: int) -> Floats:
    """The gain in share, or 0 where chance could explain it."""
    gain = after / of_after - before / of_before
    pooled = ((before + after) / (of_before + of_after)).clip(max=1)
    error = np.sqrt(pooled * (1 - pooled) * (1 / of_before + 1 / of_after))
    return np.where((gain >= _STANDARD_ERRORS * error) & (after >= _FEWEST_TITLES), gain, 0)
