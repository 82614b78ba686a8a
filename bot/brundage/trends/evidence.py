"""What the counts say about each term: how many titles hold it, and how surprising that is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brundage.trends.history import PAST_WEEKS, WEEKS_READ, WINDOWS, History
from brundage.trends.index import Numbers
from brundage.trends.surprise import Floats, rough_surprise, surprise

FEWEST_TITLES = 6
# The real rate is far lower, since the tests are discrete and overlap: see benchmarks/buzzwords.py.
_FALSE_ALARM_RATE = 0.3
# A common word's share wanders by more than chance allows, above all from one week to the next.
_LEAST_RATIO = {1: 2, 2: 1.8, 4: 1.6, 8: 1.5, 13: 1.5}
_ABOVE_A_PLATEAU = 1.3
_COMMONEST_CLASS = 5
_LEAST_STRENGTH = 5
# How far `rough_surprise` may fall short of the exact figure.
_ROUGHNESS = 2.5
_MOST_TERMS_WEIGHED = 400


@dataclass(frozen=True, eq=False)
class Evidence:
    """One term over one window. `titles` hold it, in the window or its past, newest first."""

    history: History
    key: int
    weeks: int
    titles: Numbers
    chances: Floats

    @cached_property
    def count(self) -> int:
        return int((self.history.age_of_title[self.titles] < self.weeks).sum())

    @property
    def recent_titles(self) -> Numbers:
        return self.titles[: self.count]

    @cached_property
    def usual(self) -> float:
        """The count that its past share would give."""
        papers = self.history.papers
        past_share = (len(self.titles) - self.count) / papers[self.weeks :][:PAST_WEEKS].sum()
        return float(past_share * papers[: self.weeks].sum())

    @property
    def excess(self) -> float:
        return self.count - self.usual

    @property
    def ratio_to_expected(self) -> float:
        """How many times commoner it has become, beyond the surges of its subjects."""
        expected, past = self.chances.sum(), len(self.titles) - self.count
        return float(self.count * (len(self.titles) - expected) / max(past * expected, 1e-9))

    @cached_property
    def strength(self) -> float:
        return surprise(self.count, self.chances)

    def without(self, titles: Numbers) -> "Evidence":
        kept = ~np.isin(self.titles, titles)
        return Evidence(self.history, self.key, self.weeks, self.titles[kept], self.chances[kept])

    def given(self, other_titles: Numbers) -> "Evidence":
        """As if it were only riding on the rise of another term, which those titles hold."""
        ages = self.history.age_of_title[other_titles]
        chance = (ages < self.weeks).sum() / max(1, (ages < self.weeks + PAST_WEEKS).sum())
        chances = np.maximum(self.chances, np.isin(self.titles, other_titles) * chance)
        return Evidence(self.history, self.key, self.weeks, self.titles, chances)


class Counts:
    """Every term of a history that is common enough to be tested."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._keys = history.common_terms(FEWEST_TITLES)
        self._starts, self._titles = history.find(self._keys)
        self._chances = {weeks: history.chance_of_being_recent(weeks) for weeks in history.windows}
        self._thresholds = _thresholds(np.diff(self._starts), len(self._chances))

    def threshold(self, key: int) -> float:
        """The strength that this term needs."""
        return float(self._thresholds[np.searchsorted(self._keys, np.uint64(key))])

    def titles_with(self, key: int) -> Numbers:
        index = int(np.searchsorted(self._keys, np.uint64(key)))
        if index == len(self._keys) or self._keys[index] != key:
            return self._titles[:0]
        return self._titles[self._starts[index] : self._starts[index + 1]]

    def per_week(self, key: int) -> Numbers:
        """The newest week first."""
        return np.bincount(self.history.age_of_title[self.titles_with(key)], minlength=WEEKS_READ)

    def share(self, key: int, age: int, weeks: int) -> float:
        """Its share of the titles of so many weeks, the newest of which has this age."""
        span = slice(age, age + weeks)
        return float(self.per_week(key)[span].sum() / max(1, self.history.papers[span].sum()))

    def evidence(self, key: int, weeks: int) -> Evidence:
        titles = self.titles_with(key)
        titles = titles[self.history.age_of_title[titles] < weeks + PAST_WEEKS]
        if weeks not in self._chances:
            self._chances[weeks] = self.history.chance_of_being_recent(weeks)
        return Evidence(self.history, key, weeks, titles, self._chances[weeks][titles])

    def significant(self) -> list[Evidence]:
        """Each term that rose, over the window that shows it best, strongest first."""
        promising = sorted(
            (found for weeks in self.history.windows for found in self._promising(weeks)),
            reverse=True,
        )
        best: dict[int, Evidence] = {}
        for _, key, weeks in promising:
            if key not in best and len(best) >= _MOST_TERMS_WEIGHED:
                continue
            evidence = self.evidence(key, weeks)
            if not self._has_risen(evidence, self.threshold(key)):
                continue
            if key not in best or evidence.strength > best[key].strength:
                best[key] = evidence
        return sorted(best.values(), key=lambda found: (-found.strength, -found.excess, found.key))

    def is_rising(self, key: int, bar: float) -> bool:
        """Whether this term passes the test over any window, if it needs only this strength."""
        windows = self.history.windows
        return any(self._has_risen(self.evidence(key, weeks), bar) for weeks in windows)

    def _promising(self, weeks: int) -> list[tuple[float, int, int]]:
        def titles_within(span: int) -> Numbers:
            is_within = self._titles < self.history.papers[:span].sum()
            counts: Numbers = np.add.reduceat(is_within, self._starts[:-1], dtype=np.int64)
            return counts

        recent = titles_within(weeks)
        expected = np.add.reduceat(self._chances[weeks].take(self._titles), self._starts[:-1])
        rough = rough_surprise(recent, titles_within(weeks + PAST_WEEKS), expected)
        passed = (recent >= FEWEST_TITLES) & (rough >= self._thresholds - _ROUGHNESS)
        return [(rough[term], int(self._keys[term]), weeks) for term in np.flatnonzero(passed)]

    def _has_risen(self, evidence: Evidence, bar: float) -> bool:
        least_ratio = _LEAST_RATIO[evidence.weeks]
        return (
            evidence.count >= least_ratio * evidence.usual
            and evidence.ratio_to_expected >= least_ratio
            and self._is_current(evidence)
            and evidence.strength >= bar
        )

    def _is_current(self, evidence: Evidence) -> bool:
        """Neither a spike that is over, nor a plateau that was reached months ago."""
        key, weeks = evidence.key, evidence.weeks
        share = self.share(key, 0, weeks)
        halfway_down = share * (1 + evidence.usual / evidence.count) / 2
        before = self.share(key, weeks, max(WINDOWS))
        return self.share(key, 0, 1) >= halfway_down and share >= _ABOVE_A_PLATEAU * before


def _thresholds(titles: Numbers, windows: int) -> Floats:
    """Bonferroni's correction, weighted.

    Terms fall into classes by how common they are, each class twice as common as the last, and
    the classes share the false alarms equally. So the few hundred words that a field really uses
    do not pay for testing tens of thousands of rare phrases.
    """
    classes = np.log2(titles / FEWEST_TITLES).astype(np.int64).clip(max=_COMMONEST_CLASS)
    sizes = np.bincount(classes)
    tests = sizes[classes] * np.count_nonzero(sizes) * windows
    thresholds: Floats = np.log10(tests / _FALSE_ALARM_RATE).clip(min=_LEAST_STRENGTH)
    return thresholds
