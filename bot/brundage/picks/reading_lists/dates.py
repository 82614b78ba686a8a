"""The days of a file's picks."""

from collections.abc import Iterable
from datetime import date

from brundage.picks.reading_lists.document import Document
from brundage.text.dates import day_comes_first, parse_day


def parse_days(document: Document, texts: Iterable[str]) -> dict[str, date | None]:
    """Read a file's dates together, and warn of those that name no day."""
    distinct = list(dict.fromkeys(texts))
    day_first = day_comes_first(distinct) if document.day_first is None else document.day_first
    days = {text: parse_day(text, day_first) for text in distinct}
    if unread := [text for text, day in days.items() if text.strip() and not day]:
        ambiguous = [text for text in unread if day_first is None and parse_day(text, True)]
        cause = (
            f"{ambiguous[0][:40]!r} may have its day or its month first. Run this again with "
            "--day-first or --month-first to record such dates"
            if ambiguous
            else f"{unread[0][:40]!r} is not a whole date, so such picks have none"
        )
        document.warnings.append(f"{document.name}: {cause}.")
    return days
