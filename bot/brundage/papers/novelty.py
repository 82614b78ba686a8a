"""Which harvested papers are new, and in which listing. No I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Any, Self

from brundage.papers.arxiv.schedule import (
    CUTOFF,
    HARVESTABLE,
    estimate_days,
    latest_listing_day,
    next_weekday,
)
from brundage.text.ids import IdOrder, id_order

_OVERLAP = timedelta(days=2)
_QUIET_DAYS_KEPT = 10


@dataclass(frozen=True)
class Cursor:
    """Where the last complete OAI-PMH poll ended."""

    mark: IdOrder  # The highest id so far. Only papers above it are new.
    listed_through: date
    polled_on: date
    quiet_days: tuple[date, ...] = ()  # Weekdays whose listing never came: holidays.

    @property
    def harvest_from(self) -> date:
        return min(self.polled_on, self.listed_through) - _OVERLAP

    def to_json(self) -> dict[str, Any]:
        return {
            "mark": self.mark,
            "listed_through": str(self.listed_through),
            "polled_on": str(self.polled_on),
            "quiet_days": [str(day) for day in self.quiet_days],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            tuple(stored["mark"]),
            date.fromisoformat(stored["listed_through"]),
            date.fromisoformat(stored["polled_on"]),
            tuple(map(date.fromisoformat, stored["quiet_days"])),
        )


def may_be_new(paper_id: str, cursor: Cursor | None, now: datetime) -> bool:
    """An id from a year still to come is a mistake, and would push the mark out of reach."""
    order = id_order(paper_id)
    if order is None or order[0] > (now + timedelta(days=31)).year:
        return False
    return cursor is None or order > cursor.mark


def new_papers(
    submissions: Mapping[str, datetime],
    cursor: Cursor | None,
    latest_known: date | None,
    now: datetime,
) -> dict[str, date]:
    """The new ones among these ids, each with its listing day.

    With no cursor yet, they are the newest listing, or all from `latest_known` on if the second
    source has found some.
    """
    candidates = {i: at for i, at in submissions.items() if may_be_new(i, cursor, now)}
    # An edition dated ahead, by one odd submission time, would silence the days up to it.
    days = estimate_days(candidates, last=latest_listing_day(now, CUTOFF))
    if cursor is None:
        start = latest_known or max(days.values(), default=date.max)
        return {paper_id: day for paper_id, day in days.items() if day >= start}
    latest_possible = latest_listing_day(now)
    floor = min(next_weekday(cursor.listed_through), latest_possible)

    def listed_on(estimate: date) -> date:
        day = max(estimate, floor)
        while day in cursor.quiet_days and day < latest_possible:
            day = next_weekday(day)
        return day

    return {paper_id: listed_on(day) for paper_id, day in days.items()}


def advanced(cursor: Cursor | None, new: Mapping[str, date], now: datetime) -> Cursor | None:
    """The cursor after a complete poll at `now` that found these papers new."""
    if new:
        mark = max(filter(None, map(id_order, new)))
        return Cursor(mark, max(new.values()), now.date())
    if cursor is None:
        return None
    expected = latest_listing_day(now, HARVESTABLE)
    missed = {expected} if expected > cursor.listed_through else set()
    quiet_days = tuple(sorted({*cursor.quiet_days, *missed})[-_QUIET_DAYS_KEPT:])
    return replace(cursor, polled_on=now.date(), quiet_days=quiet_days)
