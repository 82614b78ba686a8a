"""Crontab lines, read as cron reads them. APScheduler alone would count Monday as 0."""

from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator

_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_INSTANT = timedelta(microseconds=1)
_HOUR = timedelta(hours=1)
# The last is long enough to hold a 29th of February.
_LOOK_BACK = (_HOUR, *(timedelta(days) for days in (1, 8, 32, 367, 8 * 366)))


class Cron:
    """The moments, in UTC, that a line names in a time zone."""

    def __init__(self, line: str, zone: str) -> None:
        from apscheduler.triggers.combining import OrTrigger
        from apscheduler.triggers.cron import CronTrigger

        minute, hour, day, month, weekday = line.split()
        self._zone = ZoneInfo(zone)
        shared = {"minute": minute, "hour": hour, "month": month, "timezone": self._zone}
        days = {"day": day, "day_of_week": _weekday_names(weekday)}
        if day.startswith("*") or weekday.startswith("*"):
            self._trigger = CronTrigger(**shared, **days)
        else:  # When both are given, cron takes either.
            either = [CronTrigger(**shared, **{field: value}) for field, value in days.items()]
            self._trigger = OrTrigger(either)

    def after(self, moment: datetime) -> datetime:
        # A time that the clocks skipped runs an hour later, but is found only from before the jump.
        hour_before = moment.astimezone(UTC) - _HOUR
        has_jumped = moment.astimezone(self._zone).dst() != hour_before.astimezone(self._zone).dst()
        found = self._next(hour_before if has_jumped else moment)
        while found <= moment:
            found = self._next(found)
        return found

    def _next(self, moment: datetime) -> datetime:
        while True:
            local = self._trigger.get_next_fire_time(None, moment.astimezone(UTC) + _INSTANT)
            if local is None:
                raise ValueError("that day never comes")
            moment = local.astimezone(UTC)
            # When the clocks go back, an hour comes twice. Only the first time counts.
            if local.utcoffset() >= local.replace(fold=0).utcoffset():
                return moment

    def latest(self, now: datetime) -> datetime:
        """The last moment that is not after `now`."""
        found = next(first for span in _LOOK_BACK if (first := self.after(now - span)) <= now)
        while (following := self.after(found)) <= now:
            found = following
        return found


@cache
def cron(line: str, zone: str) -> Cron:
    return Cron(line, zone)


def _weekday_names(field: str) -> str:
    numbers: set[int] = set()
    for part in field.lower().split(","):
        span, _, step = part.partition("/")
        first, dash, last = ("0-6" if span == "*" else span).partition("-")
        start = _weekday_number(first)
        end = _weekday_number(last) if dash else 7 if step else start
        numbers.update(range(start, end + (8 if end < start else 1), int(step or 1)))
    return ",".join(sorted({_WEEKDAYS[number % 7] for number in numbers}))


def _weekday_number(text: str) -> int:
    if text in _WEEKDAYS:
        return _WEEKDAYS.index(text)
    if not (text.isdecimal() and int(text) <= 7):
        raise ValueError(f"{text!r} is not a weekday: write 0 to 7, or sun to sat")
    return int(text)


def _checked(line: str) -> str:
    try:
        if len(line.split()) != 5:
            raise ValueError("it needs five fields")
        cron(line, "UTC").after(datetime(2000, 1, 1, tzinfo=UTC))
    except ValueError as error:
        raise ValueError(
            f'must be a crontab line, "minute hour day month weekday", such as "45 22 * * 0-4" '
            f"({error})"
        ) from None
    return line


CronLine = Annotated[str, AfterValidator(_checked)]
