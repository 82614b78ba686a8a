"""Years, months or weeks, and how much of each the stored papers cover."""

from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from statistics import median_low

import numpy as np

from brundage.text.weeks import monday_of, sunday_of
from brundage.trends.question import Per

# arXiv's holidays leave this many weekdays empty at the end of a period that is still whole.
_HOLIDAYS = {Per.YEAR: 5, Per.MONTH: 2, Per.WEEK: 0}
_LONGEST_PAUSE_IN_DAYS = 21
# A day with less than this share of a typical day's papers holds only strays.
_STRAY_SHARE = 0.05
_NEVER_A_STRAY_MONTH = 500


@dataclass(frozen=True)
class Period:
    """`first` and `last` are cut to the range asked for. `coverage` is 1 for a whole period."""

    label: str
    first: date
    last: date
    coverage: float

    @property
    def partial(self) -> bool:
        return self.coverage < 1


def periods_of(days: Mapping[date, int], first: date, last: date, per: Per) -> list[Period]:
    """Those that hold papers, given the number of papers of each day from `first` to `last`."""
    stretches = np.array(list(_stretches(days)), "datetime64[D]")
    periods = []
    for label, start, end in sorted({_bounds(day, per) for day in days}):
        begins, ends = np.datetime64(start), np.datetime64(end)
        inside = np.busday_count(
            np.maximum(stretches[:, 0], begins), np.minimum(stretches[:, 1], ends) + 1
        )
        covered, weekdays = inside.clip(min=0).sum(), np.busday_count(begins, ends + 1)
        coverage = 1 if weekdays - covered <= _HOLIDAYS[per] else max(covered, 1) / weekdays
        periods.append(Period(label, max(start, first), min(end, last), float(coverage)))
    return periods


def _bounds(day: date, per: Per) -> tuple[str, date, date]:
    if per is Per.YEAR:
        return f"{day.year:04}", date(day.year, 1, 1), date(day.year, 12, 31)
    if per is Per.MONTH:
        length = monthrange(day.year, day.month)[1]
        return day.isoformat()[:7], day.replace(day=1), day.replace(day=length)
    return monday_of(day).isoformat(), monday_of(day), sunday_of(day)


def _stretches(days: Mapping[date, int]) -> Iterator[tuple[date, date]]:
    """The first and last day of each run of papers between gaps."""
    stocked = _stocked(days)
    usual_step = median_low([b - a for a, b in pairwise(stocked)] or [timedelta()])
    longest_pause = max(timedelta(_LONGEST_PAUSE_IN_DAYS), 5 * usual_step)
    start = stocked[0]
    for day, following in pairwise(stocked):
        if following - day > longest_pause:
            yield start, day
            start = following
    yield start, stocked[-1]


def _stocked(days: Mapping[date, int]) -> list[date]:
    sizes = defaultdict(list)
    for day, papers in days.items():
        sizes[day.year].append(papers)
    typical = {year: np.percentile(papers, 90) for year, papers in sizes.items()}
    return sorted(day for day, papers in days.items() if papers >= _STRAY_SHARE * typical[day.year])


def without_strays(days: Mapping[date, int]) -> tuple[date, date]:
    """The first and last day of the papers, leaving out a thin tail of revised old ones."""
    months: Counter[tuple[int, int]] = Counter()
    for day, papers in days.items():
        months[day.year, day.month] += papers
    least = min(_NEVER_A_STRAY_MONTH, _STRAY_SHARE * max(months.values()))
    return min(day for day in days if months[day.year, day.month] >= least), max(days)
