"""The days of a file's picks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from brundage.domain import Reference
from brundage.picks.reading_lists.document import Document, refuse_if_too_many
from brundage.text.dates import day_comes_first, parse_day

_LONGEST_DATE = 80


def with_days(document: Document, entries: Iterable[tuple[Reference, str]]) -> Iterator[Reference]:
    """Give each reference the day written beside it, and warn of texts that name no day.

    A file's dates are read together, since one of them may show whether the day comes first.
    """
    references, texts = [], []
    for reference, text in entries:
        references.append(reference)
        texts.append(text[:_LONGEST_DATE])
        refuse_if_too_many(document.name, len(references))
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
    for reference, text in zip(references, texts, strict=True):
        yield replace(reference, picked_on=days[text]) if days[text] else reference
