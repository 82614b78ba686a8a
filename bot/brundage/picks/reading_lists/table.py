"""Rows of a CSV file, whatever its separator and wherever its header is."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from brundage.picks.reading_lists.document import LONGEST_ENTRY, Document
from brundage.text.mentions import named_ids

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 30
_CHUNKS_SEARCHED_FOR_HEADER = 3
_MOST_COLUMNS = 16_384  # As in Excel.

Rows = Iterator[tuple[int, list[str]]]  # Each with the number of its first line.


@dataclass(frozen=True)
class Table:
    """`columns` are the header's names as lower-case letters and digits; there may be none."""

    columns: list[str]
    rows: Rows

    def records(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.columns, cells, strict=False)) for _, cells in self.rows)


def read_table(document: Document, is_column: Callable[[str], object]) -> Table:
    """The header is the early row in which `is_column` knows the most names."""
    csv.field_size_limit(2 * LONGEST_ENTRY)
    sample = "".join(islice(document.chunks(), _CHUNKS_SEARCHED_FOR_HEADER))
    guesses = {mark: _find_header(sample, mark, is_column) for mark in _SEPARATORS}
    separator = max(guesses, key=lambda mark: (guesses[mark][0], sample.count(mark)))
    _, line, header = guesses[separator]
    rows = (row for row in _rows(document, separator, len(header)) if row[0] > line)
    return Table([_column_name(cell) for cell in header], rows)


def _find_header(
    sample: str, separator: str, is_column: Callable[[str], object]
) -> tuple[int, int, list[str]]:
    """How many known names the header has, its last line, and its cells."""
    best: tuple[int, int, list[str]] = (0, 0, [])
    reader = _reader((f"{line}\n" for line in sample.split("\n")), separator)
    for cells in islice(filter(any, reader), _ROWS_SEARCHED_FOR_HEADER):
        if any(map(named_ids, cells)):
            break
        known = sum(bool(is_column(_column_name(cell))) for cell in cells)
        if known and known >= best[0]:
            best = known, reader.line_num, cells
    return best


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(document: Document, separator: str, width: int) -> Rows:
    first_line, length, has_ended = 1, 0, False

    def lines() -> Iterator[str]:
        nonlocal length, has_ended
        for line in document.lines():
            length += len(line)
            if length > LONGEST_ENTRY:
                raise document.too_long(first_line)
            yield line
        has_ended = True

    reader = _reader(lines(), separator)
    for row in reader:
        if len(row) > _MOST_COLUMNS:
            raise document.unreadable("CSV", f"line {first_line} has {len(row):,} columns")
        # An open quotation mark makes one cell of the rows that follow it.
        if (len(row) < width or has_ended) and "\n" in "".join(row).strip():
            document.skip(f"line {first_line}", "a quotation mark is never closed.")
        cells = [cell.strip() for cell in row]
        if any(cell.strip("-:") for cell in cells):  # Not empty, nor a Markdown table's rule.
            yield first_line, cells
        first_line, length = reader.line_num + 1, 0


def _column_name(cell: str) -> str:
    return re.sub(r"[^a-z0-9]", "", cell.lower())
