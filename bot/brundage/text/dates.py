"""Dates as people and their programs spell them."""

import re
from datetime import date, datetime, time
from functools import lru_cache

_EARLY = datetime.combine(date.min, time())
_LATE = datetime.combine(date.max, time())


@lru_cache(maxsize=4096)
def unambiguous_date(text: str) -> date:
    """Raises ValueError, with the cause, rather than guess at `01/02/2026` or a missing part."""
    try:
        return datetime.fromisoformat(text).date()
    except ValueError:
        from dateutil.parser import parse

    year_leads = bool(re.match(r"\s*\d{4}", text))
    try:
        # Two readings that differ in every default and in the order agree only on a full date.
        one, other = (
            parse(text[:60], default=default, dayfirst=day_first, ignoretz=True).date()
            for default, day_first in ((_EARLY, False), (_LATE, not year_leads))
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD") from None
    if one != other:
        raise ValueError(f"the date {text[:40]!r} is ambiguous; write it as YYYY-MM-DD")
    return one
