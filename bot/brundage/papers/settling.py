"""When a listing has stopped growing. arXiv adds its papers one by one, and marks no end."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Self

from brundage.config.arxiv import ArxivSettings
from brundage.papers.arxiv.records import listing_days
from brundage.papers.arxiv.schedule import announcement_of, cutoff_of
from brundage.papers.novelty import Harvest

# From the announcement to midnight in New York, when arXiv updates its other services.
_PUBLISHING_TIME = timedelta(hours=4)
# Papers that a look this recent did not show have only just appeared, whatever the hour.
_RECENT_LOOK = timedelta(hours=2)
_REQUESTS_IN_A_SHORT_WAIT = 5
# Fewer papers than this say nothing of whether more are to come.
_TELLING_SIZE = 30
# A whole listing of the default categories has had as little as a third of the one before.
_SMALLEST_SHARE = 0.2
# Before midnight a longer wait costs little, so far less raises doubt.
_SMALLEST_SHARE_BEFORE_MIDNIGHT = 0.8
_TELLING_GAP = timedelta(hours=2)


@dataclass(frozen=True)
class Growth:
    """When the latest listing last grew, and whether it was seen to grow or only found larger."""

    day: date
    at: datetime
    was_seen: bool

    @classmethod
    def noticed(cls, day: date, now: datetime, last_look: datetime | None) -> Self:
        return cls(day, now, last_look is not None and now - _RECENT_LOOK < last_look <= now)

    def to_json(self) -> dict[str, Any]:
        return {"day": str(self.day), "at": self.at.isoformat(), "was_seen": self.was_seen}

    @classmethod
    def from_json(cls, stored: dict[str, Any], now: datetime) -> Self:
        at = min(datetime.fromisoformat(stored["at"]), now)  # The clock may have been ahead.
        return cls(date.fromisoformat(stored["day"]), at, stored["was_seen"])


def time_to_wait(
    growth: Growth, harvest: Harvest, now: datetime, settings: ArxivSettings
) -> timedelta:
    """How much longer the listing must stay as it is. It may be zero or less."""
    until_midnight = announcement_of(growth.day) + _PUBLISHING_TIME - harvest.now
    is_young = until_midnight > timedelta(0)
    is_short = _looks_cut_short(growth.day, harvest, is_young)
    if is_young or is_short or growth.was_seen:
        quiet = timedelta(minutes=settings.settle_minutes)
    else:
        quiet = timedelta(seconds=_REQUESTS_IN_A_SHORT_WAIT * settings.request_interval)
    left = growth.at + quiet - now
    return max(left, until_midnight) if is_short else left


def _looks_cut_short(day: date, harvest: Harvest, is_young: bool) -> bool:
    """Whether it is smaller than the listing before, or ends far earlier before its cutoff.

    Papers appear in the order of their submission, so the last hours are the ones missing.
    """
    days = listing_days(harvest.submissions, harvest.since, day)
    submitted: dict[date, list[datetime]] = defaultdict(list)
    for each in harvest.submissions:
        submitted[days[each.paper.id]].append(each.submitted)
    day_before = max((other for other in submitted if other < day), default=None)
    if day_before is None:
        return False
    share = len(submitted[day]) / len(submitted[day_before])
    if is_young and share < _SMALLEST_SHARE_BEFORE_MIDNIGHT:
        return True
    if len(submitted[day_before]) < _TELLING_SIZE:
        return False
    if share < _SMALLEST_SHARE:
        return True
    gap, usual_gap = (cutoff_of(each) - max(submitted[each]) for each in (day, day_before))
    return gap > usual_gap + _TELLING_GAP
