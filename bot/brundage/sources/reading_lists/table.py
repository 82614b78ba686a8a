"""Rows of a CSV file, whatever its separator and wherever its header is."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from brundage.sources.reading_lists.document import MOST_BYTES_HELD, Document
from brundage.text.mentions import named_ids

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 30


@dataclass(frozen=True)
class Table:
    """`columns` are in lower case, with spaces between words; none if the file has no header."""

    columns: list[str]
    rows: list[tuple[int, list[str]]]  # Each with the number of its last line.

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
    for line, cells in rows:
        if _swallowed_rows(cells, separator, len(rows[position][1])):
            document.skip(f"above line {line}", "a quotation mark is never closed.")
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


def _swallowed_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether a cell runs on over what look like further rows."""
    if "\n" not in cells[-1]:
        return False
    return (
        width > 1
        and cells[-1].rpartition("\n")[2].count(separator) == width - 1
        and any(named_ids(part) for part in cells[-1].rpartition("\n")[2].split(separator))
    )


def _column_name(cell: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", cell.lower()))
