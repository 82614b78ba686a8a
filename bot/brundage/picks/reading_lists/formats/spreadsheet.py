"""Any CSV file with a column of links, ids or titles, and perhaps one of dates."""

import re
from collections.abc import Iterator, Sequence

from brundage.domain import Reference
from brundage.picks.reading_lists.dates import parse_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.table import read_table
from brundage.picks.votes import parse_votes
from brundage.text.dates import parse_day
from brundage.text.mentions import FIRST_FIVE_DIGIT_MONTH, bare_id, mentioned_ids, named_ids

SIGNATURE = re.compile(r'\A"?(?:link|url|id)"?[,;\t] ?"?(?:date|time)\b', re.IGNORECASE)
SUFFIXES = (".csv", ".tsv")
ARCHIVE_MEMBERS = None

_PAPER = re.compile(r"\w*arxiv\w*|papers?|(?:paper|pdf)?(?:id|link|url|identifier|eprint|doi)s?")
_TITLE = re.compile(r"(?:paper|document|article)?title|name|paper")
_AUTHORS = re.compile(r"authors?")
_ADDED = re.compile(r"(?:date|time)?(?:added|picked|saved|created)(?:on|at|date|time)?|dateread")
_DATE = re.compile(r"date|day|time|timestamp|datetime|when")
_LIKED = re.compile(r"liked?")
_ABSTRACT = re.compile(r"abstract|summary|references|excerpt|highlights")
_VOTES = re.compile(r"(?:up)?votes")
_KNOWN = (_PAPER, _TITLE, _AUTHORS, _ADDED, _DATE, _LIKED, _ABSTRACT, _VOTES)
_NO = ("no", "n", "false", "0", "0.0", "-1")
_NUMBER = re.compile(r"'?(\d{3,4})[.,](\d{1,5})", re.ASCII)
_MEANT_AS_ID = re.compile(r"arxiv\.org/(?:abs|pdf)/|^arxiv:|^\d{3,4}\.\d+$", re.IGNORECASE)


def read(document: Document) -> Iterator[Reference]:
    table = read_table(document, lambda name: any(p.fullmatch(name) for p in _KNOWN))
    paper, title, authors, added, dated, liked, abstract, voted = (
        [n for n, name in enumerate(table.columns) if pattern.fullmatch(name)] for pattern in _KNOWN
    )
    written_days = [
        _first(cells, (added or dated)[:1]) if table.columns else _any_date(cells)
        for _, cells in table.rows
    ]
    days = parse_days(document, written_days)
    for (line, cells), written_day in zip(table.rows, written_days, strict=True):
        ids = _ids(cells, paper, abstract)
        day, is_liked = days[written_day], _first(cells, liked).lower() not in _NO
        votes = parse_votes(_first(cells, voted))
        yield from (Reference(paper_id, day, liked=is_liked, votes=votes) for paper_id in ids)
        if ids:
            continue
        if _MEANT_AS_ID.search(broken := _first(cells, paper)):
            document.skip(f"line {line}", f"{broken[:80]} is not a whole arXiv id.")
        else:
            name = _first(cells, title) if table.columns else max(cells, key=len)
            yield Reference(None, day, name, _first(cells, authors), liked=is_liked, votes=votes)


def _first(cells: Sequence[str], columns: Sequence[int]) -> str:
    return next((cells[n] for n in columns if n < len(cells) and cells[n]), "")


def _any_date(cells: Sequence[str]) -> str:
    """With no header to say so, a plain number is not taken for a date."""
    spelled = (cell for cell in cells if not re.fullmatch(r"\d*[.,]?\d*", cell))
    return next((cell for cell in spelled if parse_day(cell, day_first=True)), "")


def _ids(cells: Sequence[str], paper: Sequence[int], abstract: Sequence[int]) -> list[str]:
    for cell in (cells[n] for n in paper if n < len(cells)):
        if ids := named_ids(cell) or named_ids(_with_its_zeros(cell)):
            return ids
    others = [cell for n, cell in enumerate(cells) if n not in abstract]
    if ids := [paper_id for cell in others for paper_id in mentioned_ids(cell)]:
        return ids
    return [] if paper else list(filter(None, map(bare_id, others)))


def _with_its_zeros(cell: str) -> str:
    """A spreadsheet takes an id for a number, and saves 0704.1230 as 704.123."""
    if not (match := _NUMBER.fullmatch(cell)):
        return ""
    month = match[1].zfill(4)
    return f"{month}.{match[2].ljust(5 if month >= FIRST_FIVE_DIGIT_MONTH else 4, '0')}"
