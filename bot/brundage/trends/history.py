"""The weeks against which one week is judged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from itertools import count

import numpy as np

from brundage.trends.index import Block, Keys, Numbers, Wanted, distinct
from brundage.trends.surprise import Floats, chances_by_group

# A rise is looked for over each of these numbers of weeks, against the weeks before them.
WINDOWS = (1, 2, 4, 8, 13)
PAST_WEEKS = 52
WEEKS_READ = max(WINDOWS) + PAST_WEEKS
# Eight of the latest 26 weeks must be stocked. Otherwise all that changed in a gap would be news.
WEEKS_NEEDED, LATEST_WEEKS = 8, 26

# Polls store revisions of old papers, so a week that was never harvested still holds a few.
THIN_SHARE = 0.2
_STRAY_SHARE = 0.1
_NEVER_THIN = 500
_MOST_MAIN_CATEGORIES, _SHARE_OF_MAIN_CATEGORIES = 5, 0.97
_FEWEST_IN_A_WEEK = 5
_FEWEST_IN_A_TELLING_SUBJECT = 25


class History:
    """The titles of a week and of the well-stocked weeks before it, numbered in one series.

    A title's age is the number of weeks by which it precedes that week.
    """

    def __init__(self, week: date, blocks: Iterable[Block]) -> None:
        self.week = week
        by_age = defaultdict(list)
        for block in blocks:
            by_age[(week - block.week).days // 7].append(block)
        subjects = {age: _primary_subjects(parts) for age, parts in by_age.items()}
        newest = subjects.get(0, Counter())
        self.ages = sorted(age for age in by_age if _is_stocked(subjects[age], newest))
        if 0 in self.ages and _holds_only_strays(newest, [subjects[age] for age in self.ages]):
            self.ages.remove(0)
        self.papers = np.zeros(WEEKS_READ, np.int64)
        self.papers[self.ages] = [subjects[age].total() for age in self.ages]
        self.age_of_title = np.repeat(np.arange(WEEKS_READ), self.papers)
        self._blocks = [block for age in self.ages for block in by_age[age]]

    @property
    def is_enough(self) -> bool:
        return 0 in self.ages and self.stocked_weeks >= WEEKS_NEEDED

    @property
    def stocked_weeks(self) -> int:
        return sum(age < LATEST_WEEKS for age in self.ages)

    @property
    def windows(self) -> list[int]:
        """Those that begin with a stocked week and have at least as long a past."""
        return [
            weeks
            for weeks in WINDOWS
            if weeks - 1 in self.ages and np.count_nonzero(self.papers[weeks:]) >= weeks
        ]

    def main_categories(self) -> tuple[str, ...]:
        """The few subjects, or else archives, that hold nearly all the papers of the week."""
        sizes: Counter[str] = Counter()
        for block in self._blocks:
            if block.week == self.week:
                sizes.update(block.count_category_lists())
        archives: Counter[str] = Counter()
        for categories, size in sizes.items():
            archives[re.sub(r"\.\S+", "", categories)] += size
        return _cover(sizes) or _cover(archives)

    @cached_property
    def ids(self) -> list[str]:
        return [paper_id for block in self._blocks for paper_id in block.ids]

    def common_terms(self, fewest_titles: int) -> Keys:
        every = np.concatenate([block.terms() for block in self._blocks])
        every.sort()
        later = every[fewest_titles - 1 :]
        return distinct(later[later == every[: len(later)]])

    def find(self, keys: Keys) -> tuple[Numbers, Numbers]:
        """Where each term's run of titles starts, and the runs end to end, each newest first."""
        wanted, start, pairs = Wanted(keys), 0, []
        for block in self._blocks:
            terms, titles = block.find(wanted)
            pairs.append(terms << 32 | titles + start)
            start += len(block)
        ordered = np.concatenate(pairs)
        ordered.sort()
        starts = np.searchsorted(ordered, np.arange(len(keys) + 1) << 32)
        ordered &= 0xFFFFFFFF
        return starts, ordered

    def chance_of_being_recent(self, weeks: int, past: range | None = None) -> Floats:
        """For each title, the chance that one like it falls in the last `weeks`.

        That is the same for all, except in a subject that surged. A deadline's flood, or a
        category added to the config, raises the chance for the titles it brings, so their words
        are expected and prove nothing. Titles in neither the window nor its `past`, which is a
        range of ages and otherwise the year before, get 0.
        """
        ages, past = self.age_of_title, past or range(weeks, weeks + PAST_WEEKS)
        in_span = (ages < weeks) | ((ages >= past.start) & (ages < past.stop))
        recent = ages[in_span] < weeks
        chances = np.zeros(len(in_span))
        chances[in_span] = chances_by_group(recent, [groups[in_span] for groups in self._groupings])
        return chances

    @cached_property
    def _groupings(self) -> list[Numbers]:
        """Each title's primary subject, and its whole list of categories."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        parts = []
        for block in self._blocks:
            renumbered = np.array([numbers[categories] for categories in block.category_lists])
            parts.append(renumbered[block.category_list_of_title])
        list_of_title = np.concatenate(parts)
        _, primary = np.unique(list(map(_primary, numbers)), return_inverse=True)
        return [primary[list_of_title], list_of_title]


def _cover(sizes: Counter[str]) -> tuple[str, ...]:
    """`sizes` counts papers by their list of categories. Empty if it takes too many."""
    left = +sizes
    chosen: list[str] = []
    while left.total() > (1 - _SHARE_OF_MAIN_CATEGORIES) * sizes.total():
        papers: Counter[str] = Counter()
        for categories, size in left.items():
            papers.update(dict.fromkeys(categories.split(), size))
        if not papers or len(chosen) == _MOST_MAIN_CATEGORIES:
            return ()
        chosen.append(papers.most_common(1)[0][0])
        left = Counter({each: n for each, n in left.items() if chosen[-1] not in each.split()})
    return tuple(sorted(chosen))


def _primary(categories: str) -> str:
    return categories.partition(" ")[0]


def _primary_subjects(blocks: Iterable[Block]) -> Counter[str]:
    subjects: Counter[str] = Counter()
    for block in blocks:
        for categories, size in block.count_category_lists().items():
            subjects[_primary(categories)] += size
    return subjects


def _is_stocked(week: Counter[str], newest: Counter[str]) -> bool:
    """One well-covered subject is enough, since the others may have been added to the config."""
    if week.total() >= max(_FEWEST_IN_A_WEEK, min(_NEVER_THIN, THIN_SHARE * newest.total())):
        return True
    return any(
        size >= _FEWEST_IN_A_TELLING_SUBJECT and week[subject] >= size / 2
        for subject, size in newest.items()
    )


def _holds_only_strays(newest: Counter[str], weeks: list[Counter[str]]) -> bool:
    """Whether the week itself lies in a gap, rather than after categories were taken out."""
    usual = sorted(weeks, key=Counter.total)[len(weeks) // 2]
    return newest.total() < _STRAY_SHARE * usual.total() and all(
        size < max(_FEWEST_IN_A_WEEK, usual[subject] / 2) for subject, size in newest.items()
    )
