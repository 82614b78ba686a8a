"""Rows of a CSV file, whatever its separator and wherever its header is."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from brundage.picks.reading_lists.document import MOST_BYTES_HELD, Document
from brundage.text.mentions import named_ids

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 30

Rows = list[tuple[int, list[str]]]  # Each with the number of its last line.


@dataclass(frozen=True)
class Table:
    """`columns` are the header's names as lower-case letters and digits; there may be none."""

    columns: list[str]
    rows: Rows

    def records(self) -> Iterator[dict[str, str]]:
        return (dict(zip(self.columns, cells, strict=False)) for _, cells in self.rows)


def read_table(document: Document, is_column: Callable[[str], object]) -> Table:
    """The header is the early row in which `is_column` knows the most names."""
    csv.field_size_limit(MOST_BYTES_HELD)
    sample = document.text[:200_000]
    guesses = {mark: _find_header(sample, mark, is_column) for mark in _SEPARATORS}
    separator = max(guesses, key=lambda mark: (guesses[mark][0], sample.count(mark)))
    known, position = guesses[separator]
    rows = list(_rows(document.text, separator))
    _report_open_quotes(document, rows, len(rows[position][1]) if known else 0)
    if not known:
        return Table([], rows)
    return Table([_column_name(cell) for cell in rows[position][1]], rows[position + 1 :])


def _find_header(text: str, separator: str, is_column: Callable[[str], object]) -> tuple[int, int]:
    """How many names the header has that are known, and its position among the rows."""
    best = (0, 0)
    for position, (_, cells) in enumerate(
        islice(_rows(text, separator), _ROWS_SEARCHED_FOR_HEADER)
    ):
        if any(map(named_ids, cells)):
            break
        known = sum(bool(is_column(_column_name(cell))) for cell in cells)
        if known and known >= best[0]:
            best = known, position
    return best


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells


def _report_open_quotes(document: Document, rows: Rows, width: int) -> None:
    """A quotation mark that is never closed makes one cell of the rows that follow it."""
    for line, cells in rows:
        runs_to_the_end = line == rows[-1][0] and document.text.count('"') % 2
        if (len(cells) < width or runs_to_the_end) and (breaks := "".join(cells).count("\n")):
            document.skip(f"line {line - breaks}", "a quotation mark is never closed.")


def _column_name(cell: str) -> str:
    return re.sub(r"[^a-z0-9]", "", cell.lower())
