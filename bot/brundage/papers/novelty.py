"""Which harvested papers are new, and in which listing. No I/O."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any, Self

from brundage.papers.arxiv.records import Submission, listing_days
from brundage.papers.arxiv.schedule import (
    CUTOFF,
    HARVESTABLE,
    latest_listing_day,
    next_weekday,
    previous_weekday,
)
from brundage.text.categories import in_categories
from brundage.text.ids import IdOrder, id_order

_LATE_AT_MOST = timedelta(days=14)
_QUIET_DAYS_KEPT = 10


@dataclass(frozen=True)
class Cursor:
    """Where the last complete OAI-PMH harvest ended."""

    mark: IdOrder  # The highest id so far.
    listed_through: date
    first_days: Mapping[str, date]  # For each category, the first listing whose papers were new.
    quiet_days: tuple[date, ...] = ()  # Weekdays whose listing had not come when it was due.

    @property
    def harvest_from(self) -> date:
        """Three listings are read again, because a late paper keeps the stamp of its own day."""
        return previous_weekday(previous_weekday(self.listed_through))

    def to_json(self) -> dict[str, Any]:
        return {
            "mark": self.mark,
            "listed_through": str(self.listed_through),
            "first_days": {category: str(day) for category, day in self.first_days.items()},
            "quiet_days": [str(day) for day in self.quiet_days],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], categories: Sequence[str]) -> Self:
        """The cursor of release 0.1 names no categories; it is taken to have read these."""
        first_days = stored.get("first_days", dict.fromkeys(categories, stored["listed_through"]))
        return cls(
            tuple(stored["mark"]),
            date.fromisoformat(stored["listed_through"]),
            {category: date.fromisoformat(day) for category, day in first_days.items()},
            tuple(map(date.fromisoformat, stored["quiet_days"])),
        )


@dataclass(frozen=True)
class Harvest:
    """What arXiv showed at `now`, by its own clock. Only OAI-PMH is read `since` a day."""

    submissions: Collection[Submission]
    now: datetime
    since: date = date.max

    @property
    def has_stamps(self) -> bool:
        return self.since != date.max


@dataclass(frozen=True)
class Findings:
    """Ids with their listing days. Each is new unless it has arrived before.

    `backdated` is what a category that was just added has in a listing that was read already.
    """

    new: dict[str, date]
    backdated: dict[str, date]
    cursor: Cursor | None


def could_be_recent(paper_id: str, now: datetime) -> bool:
    """An id from a year still to come is a mistake, and would push the mark out of reach."""
    order = id_order(paper_id)
    return order is not None and order[0] <= (now + timedelta(days=31)).year


def find_new(
    harvest: Harvest, cursor: Cursor | None, latest_known: date | None, categories: Sequence[str]
) -> Findings:
    """`latest_known` is the latest listing that any poll has found."""
    above = _above_the_mark(harvest, cursor, latest_known)
    if cursor is None:
        first_days = dict.fromkeys(categories, min(above.values(), default=date.max))
        return Findings(above, {}, _advanced(None, above, first_days, harvest.now))
    # A category that was just added starts with the first listing that is news, or else the latest.
    latest = latest_known or cursor.listed_through
    start = min((day for day in above.values() if day > latest), default=latest)
    first_days = {category: cursor.first_days.get(category, start) for category in categories}
    ours = {**cursor.first_days, **first_days}
    days = above | (_below_the_mark(harvest, cursor, ours) if harvest.has_stamps else {})
    new, backdated = {}, {}
    for each in harvest.submissions:
        if not (day := days.get(each.paper.id)):
            continue
        listed_in = {name for name in ours if in_categories(each.paper.categories, [name])}
        # arXiv also gives a category the papers that are listed under another name for it.
        listed_in = listed_in or set(cursor.first_days)
        if day < min(ours[name] for name in listed_in):
            continue
        if day == latest and listed_in.isdisjoint(cursor.first_days):
            backdated[each.paper.id] = day
        else:
            new[each.paper.id] = day
    return Findings(new, backdated, _advanced(cursor, above, first_days, harvest.now))


def _above_the_mark(
    harvest: Harvest, cursor: Cursor | None, latest_known: date | None
) -> dict[str, date]:
    """With no cursor yet: the newest listing, or all from one that the second source found."""
    candidates = [each for each in harvest.submissions if _is_above(each, cursor)]
    # An edition dated ahead, by one odd submission time, would silence the days up to it.
    days = listing_days(candidates, harvest.since, latest_listing_day(harvest.now, CUTOFF))
    if cursor is None:
        start = latest_known or max(days.values(), default=date.max)
        return {paper_id: day for paper_id, day in days.items() if day >= start}
    latest, last_read = latest_listing_day(harvest.now), cursor.listed_through
    for each in candidates:
        day = days[each.paper.id]
        if day <= last_read:
            # Only a stamp tells the end of the last listing from held papers that open the next.
            stamp = each.stamp if each.stamp and each.stamp.weekday() < 5 else None
            day = max(min(stamp or next_weekday(last_read), latest), last_read)
        while not harvest.has_stamps and day in cursor.quiet_days and day < latest:
            day = next_weekday(day)
        days[each.paper.id] = day
    return days


def _below_the_mark(harvest: Harvest, cursor: Cursor, ours: Collection[str]) -> dict[str, date]:
    """The papers of recent listings. Those that no poll has found before came late."""
    below = [each for each in harvest.submissions if not _is_above(each, cursor)]
    days = listing_days(below, harvest.since, cursor.listed_through)
    recent = {}
    for each in below:
        day = days[each.paper.id]
        # If its main category is not one of ours, a later cross-list may be what brought it here.
        came_as_listed = in_categories(each.paper.categories[:1], ours) or (
            each.stamp is not None and each.stamp <= next_weekday(day)
        )
        if came_as_listed and day >= cursor.listed_through - _LATE_AT_MOST:
            recent[each.paper.id] = day
    return recent


def _advanced(
    cursor: Cursor | None, above: Mapping[str, date], first_days: Mapping[str, date], now: datetime
) -> Cursor | None:
    if above:
        cursor = Cursor(max(filter(None, map(id_order, above))), max(above.values()), first_days)
    if cursor is None:
        return None
    expected = latest_listing_day(now, HARVESTABLE)
    missed = {expected} if expected > cursor.listed_through else set()
    quiet_days = tuple(sorted({*cursor.quiet_days, *missed})[-_QUIET_DAYS_KEPT:])
    return replace(cursor, first_days=first_days, quiet_days=quiet_days)


def _is_above(submission: Submission, cursor: Cursor | None) -> bool:
    return cursor is None or (id_order(submission.paper.id) or cursor.mark) > cursor.mark
