"""Dates as people and their programs spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?:T|$)", re.ASCII
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)", re.ASCII)
_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?", re.ASCII)
_EPOCH = re.compile(r"(\d{10})(?:\d{3}){0,2}(?:\.\d+)?", re.ASCII)
_FULL_YEAR = re.compile(r"(?<![\d+:.])(?:19|20)\d\d(?!\d)", re.ASCII)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_YEARS = range(1980, 2100)


def parse_day(text: str, day_first: bool | None = None) -> date | None:
    """None unless the text names one whole day."""
    with suppress(ValueError, OverflowError):
        day = _parse(text.strip()[:60], day_first)
        return day if day and day.year in _YEARS else None
    return None


@lru_cache(maxsize=4096)
def unambiguous_date(text: str) -> date:
    """Raises ValueError, with the cause, rather than guess at `01/02/2026` or a missing part."""
    if day := parse_day(text):
        return day
    if parse_day(text, day_first=True):
        raise ValueError(f"the date {text[:40]!r} is ambiguous; write it as YYYY-MM-DD")
    raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD")


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """One 31/01/2026 tells what a 01/02/2026 from the same source means."""
    matches = [match for text in texts if (match := _YEAR_LAST.match(text.strip()))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    return None if day_first == month_first else day_first


def _parse(text: str, day_first: bool | None) -> date | None:
    if match := _YEAR_FIRST.match(text):
        return date(*map(int, filter(None, match.groups())))
    if match := _YEAR_LAST.match(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if first > 12 or second > 12 or first == second:
            day_first = first > 12
        if day_first is None:
            return None
        day, month = (first, second) if day_first else (second, first)
        return date(year if year > 99 else 2000 + year, month, day)
    if match := _SERIAL.fullmatch(text):
        return _SPREADSHEET_DAY_ZERO + timedelta(int(match[1]))
    if match := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    return _in_words(text) if re.search(r"[A-Za-z]{3}", text) and re.search(r"\d", text) else None


def _in_words(text: str) -> date | None:
    from dateutil.parser import parse

    # The parser fills in what is missing, so two different fillings show whether anything is.
    one, other = (
        parse(text, default=datetime(year, month, month, tzinfo=UTC), ignoretz=True).date()
        for year, month in ((2000, 1), (2004, 3))
    )
    # It would take the 7 of a span such as 7-12 June 2015 for the year.
    year = _FULL_YEAR.search(text)
    return one if one == other and (not year or int(year[0]) == one.year) else None
