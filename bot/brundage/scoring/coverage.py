"""Which days a curator has looked at. Only there does "not picked" mean "not liked"."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from statistics import fmean

from brundage.text.weeks import monday_of

_WEEK = 7
# A gap this many times the usual one is an absence, not chance.
_LONGEST_GAP_IN_USUAL_GAPS = 8
_PICKS_A_DAY_OF_A_DAILY_CURATOR = 3
# A day or week that should have had this many picks, and had under this share, was skipped.
_ENOUGH_TO_MISS = 8
_SHARE_WHEN_AWAY = 0.15
_LONGEST_DELAY = 14


def covered_days(
    picked: Iterable[tuple[date, date | None]], papers_per_day: Mapping[date, int], today: date
) -> set[date]:
    """Those days of `papers_per_day` that the curator has been through and finished judging.

    `picked` holds, for each paper that they liked, its own day and the day that they picked it.
    """
    pairs = [(day, on) for day, on in picked if day <= today]
    if not pairs:
        return set()
    picks_per_day = Counter(day for day, _ in pairs)
    stretches = _stretches(picks_per_day)
    days = {day for day in papers_per_day if any(a <= day <= b for a, b in stretches)}
    days -= _skipped(days, picks_per_day, papers_per_day)
    judged_until = _judged_until(pairs, today)
    # A list that is only days old has nothing else to be compared with.
    judged = {day for day in days if day <= judged_until}
    mostly_judged = 2 * sum(picks_per_day[day] for day in judged) >= len(pairs)
    return judged if mostly_judged else {day for day in days if day <= today}


def _stretches(picks_per_day: Mapping[date, int]) -> list[tuple[date, date]]:
    """Runs of days with picks. One who picks seldom covers whole weeks."""
    days = sorted(picks_per_day)
    gaps = sorted((later - day).days for day, later in pairwise(days))
    usual_gap = fmean(gaps[: len(gaps) - len(gaps) // 10]) if gaps else 1
    daily = fmean(picks_per_day.values()) >= _PICKS_A_DAY_OF_A_DAILY_CURATOR
    longest_gap = 5 if daily else _LONGEST_GAP_IN_USUAL_GAPS * usual_gap
    runs = [[days[0], days[0]]]
    for day in days[1:]:
        if (day - runs[-1][1]).days > longest_gap:
            runs.append([day, day])
        runs[-1][1] = day
    if daily:
        return [(first, last) for first, last in runs]
    # Where picks lie weeks apart, the papers around one may well be in the next week.
    margin = timedelta(_WEEK if usual_gap > _WEEK else 0)
    return [(monday_of(a) - margin, monday_of(b) + timedelta(_WEEK - 1) + margin) for a, b in runs]


def _skipped(
    days: set[date], picks_per_day: Mapping[date, int], papers_per_day: Mapping[date, int]
) -> set[date]:
    """Days and weeks with far too few picks, such as the day of one old paper picked late."""
    weeks: dict[date, list[date]] = {}
    for day in days:
        weeks.setdefault(monday_of(day), []).append(day)
    periods = [*weeks.values(), *([day] for day in days)]

    def totals(period: Iterable[date]) -> tuple[int, int]:
        counts = [(picks_per_day.get(day, 0), papers_per_day[day]) for day in period]
        return sum(picks for picks, _ in counts), sum(papers for _, papers in counts)

    # The median week's, since a week that holds only looked-up picks has a rate of 1.
    full = [(picks, papers) for picks, papers in map(totals, weeks.values()) if papers > 2 * picks]
    if not full:
        return set()
    picks_a_week = sorted(picks for picks, _ in full)[len(full) // 2]
    rate = sum(picks for picks, _ in full) / sum(papers for _, papers in full)
    skipped: set[date] = set()
    for period in periods:
        picks, papers = totals(period)
        expected = min(rate * papers, picks_a_week * len(period) / min(5, len(days)))
        if expected >= _ENOUGH_TO_MISS and picks < _SHARE_WHEN_AWAY * expected:
            skipped.update(period)
    return skipped


def _judged_until(pairs: Sequence[tuple[date, date | None]], today: date) -> date:
    """The last day by which, at the curator's usual delay, most picks are in."""
    dated = [(day, on) for day, on in pairs if on]
    if not dated:
        return today
    # A longer delay is an old paper added to a list, and says nothing of the curator's pace.
    delays = sorted((on - day).days for day, on in dated if (on - day).days <= _LONGEST_DELAY)
    delay = max(delays[len(delays) * 3 // 4], 0) if delays else 0
    last_active = max(on or day for day, on in pairs)
    return min(today, last_active) - timedelta(delay) if delay else today
