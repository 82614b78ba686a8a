"""arXiv's week, and the listing day that follows from it."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from brundage.text.ids import id_order

EASTERN = ZoneInfo("America/New_York")
CUTOFF = time(14)
ANNOUNCEMENT = time(20)
# When OAI-PMH usually has the evening's papers.
HARVESTABLE = time(22, 30)

_DAY = timedelta(days=1)
_LONGEST_PAUSE = timedelta(days=7)
_LONGEST_HOLIDAY = timedelta(days=6)


def next_weekday(day: date) -> date:
    return day + timedelta(days={4: 3, 5: 2}.get(day.weekday(), 1))


def previous_weekday(day: date) -> date:
    return day - timedelta(days={0: 3, 6: 2}.get(day.weekday(), 1))


def announcement_of(day: date) -> datetime:
    return datetime.combine(day - _DAY, ANNOUNCEMENT, EASTERN)


def cutoff_of(day: date) -> datetime:
    return datetime.combine(previous_weekday(day), CUTOFF, EASTERN)


def latest_listing_day(now: datetime, ready_at: time = ANNOUNCEMENT) -> date:
    """The newest listing that is out by `now`, holidays aside. It is out the evening before."""
    local = now.astimezone(EASTERN)
    day = local.date() + _DAY if local.time() >= ready_at else local.date()
    return day - timedelta(days=max(day.weekday() - 4, 0))


def earliest_listing_day(submitted: datetime) -> date:
    """The listing of a paper that meets neither a moderator's hold nor a holiday."""
    local = submitted.astimezone(EASTERN)
    in_time = local.weekday() < 5 and local.time() < CUTOFF
    return next_weekday(local.date() if in_time else next_weekday(local.date()))


def estimate_days(submissions: Mapping[str, datetime], last: date = date.max) -> dict[str, date]:
    """Listing days up to `last`, from when each id's first version was submitted.

    Ids are given out at the announcement, so days never fall as ids rise. A paper submitted too
    early for its id was held, and belongs with the punctual papers that follow it.
    """
    days = {paper_id: min(earliest_listing_day(at), last) for paper_id, at in submissions.items()}
    reached, newest = date.min, datetime.min.replace(tzinfo=UTC)
    held: list[str] = []
    for (year, month, _), paper_id in sorted((o, i) for i in days if (o := id_order(i))):
        day, submitted = days[paper_id], submissions[paper_id]
        reached = max(reached, min(next_weekday(date(year, month, 1) - _DAY), last))
        # A listing opens with its held papers, oldest first. Those held for a single day look
        # like the listing before, except that they carry on that run.
        if day < reached or (held and submissions[held[-1]] <= submitted < newest):
            days[paper_id] = reached
            held.append(paper_id)
            continue
        if day - reached <= _LONGEST_PAUSE:
            days.update({other: day for other in held if days[other] == reached})
        reached, newest, held = day, max(newest, submitted), []
    return days


def past_holidays(
    days: Mapping[str, date], stamps: Mapping[str, date], since: date
) -> dict[str, date]:
    """Move each estimated listing that did not take place to the day on which its papers came.

    `stamps` are the days on which arXiv last changed the papers that were never revised: for most,
    the day of their listing. They are whole only from `since`; before it, only edited papers show.
    """
    first_stamps: dict[date, date] = {}
    for paper_id, day in days.items():
        if day >= since and (stamp := stamps.get(paper_id)):
            first_stamps[day] = min(stamp, first_stamps.get(day, stamp))
    moved = {
        day: stamp
        for day, stamp in first_stamps.items()
        if day < stamp <= day + _LONGEST_HOLIDAY and stamp.weekday() < 5
    }
    return {paper_id: moved.get(day, day) for paper_id, day in days.items()}
