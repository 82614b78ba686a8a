"""Whole entries in batches, for parsers that hold all of their input in memory."""

import re
from collections.abc import Iterator

from brundage.picks.reading_lists.document import MEGABYTE, Document

_BATCH_LENGTH = 64 * 1024
_LONGEST_BATCH = 2 * MEGABYTE


def batches(
    document: Document, entry_start: re.Pattern[str], source: Iterator[str] | None = None
) -> Iterator[tuple[int, str]]:
    """The number of each batch's first line, and its text. `source` stands in for the lines."""
    first_line, length = 1, 0
    lines: list[str] = []
    for number, line in enumerate(source or document.lines(), 1):
        if length > _BATCH_LENGTH and entry_start.match(line):
            yield first_line, "".join(lines)
            first_line, length, lines = number, 0, []
        lines.append(line)
        length += len(line)
        if length > _LONGEST_BATCH:
            raise document.too_long(number, _LONGEST_BATCH)
    yield first_line, "".join(lines)
