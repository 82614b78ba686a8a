"""Any CSV file with a column of links, ids or titles, and perhaps one of dates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from brundage.domain import Reference
from brundage.errors import InputError
from brundage.picks.reading_lists.citations import uncited_ids
from brundage.picks.reading_lists.dates import with_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.judgements import parse_liked
from brundage.picks.reading_lists.table import Table, read_table
from brundage.picks.reading_lists.works import split_authors, work
from brundage.picks.votes import parse_votes
from brundage.text.cleaning import counted
from brundage.text.dates import parse_day
from brundage.text.mentions import FIRST_FIVE_DIGIT_MONTH, bare_id, named_ids

# A workbook saves tab-separated text as .txt. Read as notes, its rejected and cited papers would
# become picks.
_TELLING_COLUMN = r' *"?(?:(?:is.?)?liked\??|(?:up)?votes|abstract)"? *'
_OTHER_COLUMN = r'[\w "?.()/-]{0,40}(?:[;\t|]|,(?! ))'
SIGNATURE = re.compile(
    r'\A"?(?:link|url|id)"?[,;\t] ?"?(?:date|time)\b'
    rf"|\A(?:[^<{{\n]*\n){{0,5}}(?:(?:{_OTHER_COLUMN})+{_TELLING_COLUMN}[,;\t|\n]"
    rf"|{_TELLING_COLUMN}(?:[;\t|]|,\S))",
    re.IGNORECASE,
)
SUFFIXES = (".csv", ".tsv", ".tab")
ARCHIVE_MEMBERS = None

# What a column's name may be, for each thing that is read.
_COLUMNS = {
    "paper": r"\w*arxiv\w*|papers?|(?:paper|pdf)?(?:id|link|url|identifier|eprint|doi)s?",
    "title": r"(?:paper|document|article)?title|name|paper",
    "authors": r"authors?",
    "abstract": r"abstract(?:note)?",
    "year": r"(?:publication)?year",
    "added": r"(?:date|time)?(?:added|picked|saved|created)(?:on|at|date|time)?|dateread",
    "date": r"date|day|time|timestamp|datetime|when",
    "liked": r"(?:is)?liked?",
    "rejected": r"(?:is)?(?:disliked?|reject(?:ed)?|notthis|irrelevant)",
    "votes": r"(?:up)?votes",
    # These cite other papers.
    "quoted": r"abstract(?:note)?|summary|excerpt|highlights|references|citations|cite[sd](?:by)?|"
    r"related(?:work|papers?)?|seealso",
}
_ANY_COLUMN = re.compile("|".join(_COLUMNS.values()))
_BLANK = ("", "-", "na", "n/a", "nan", "null", "none")
_DIGITS = re.compile(r"\d{3}")
_NUMBER = re.compile(r"'?(\d{3,4})[.,](\d{1,5})", re.ASCII)
_MEANT_AS_ID = re.compile(r"arxiv\.org/(?:abs|pdf)/|^arxiv:|^\d{3,4}\.\d+$", re.IGNORECASE)

Columns = Mapping[str, Sequence[int]]


def read(document: Document) -> Iterator[Reference]:
    return with_days(document, _entries(document, read_table(document, _ANY_COLUMN.fullmatch)))


def _entries(document: Document, table: Table) -> Iterator[tuple[Reference, str]]:
    columns = {
        meaning: [index for index, name in enumerate(table.columns) if re.fullmatch(pattern, name)]
        for meaning, pattern in _COLUMNS.items()
    }
    if columns["rejected"]:
        name = table.columns[columns["rejected"][0]]
        raise InputError(
            f"{document.name} has a column `{name}`, which is not read. "
            "Give yes or no in a column `liked` instead."
        )
    dated = (columns["added"] or columns["date"])[:1]
    # It reads the file again, so it is asked only once an empty cell is met.
    is_ticked = cache(partial(_says_only_yes, document, columns["liked"]))
    unticked = 0
    for line, cells in table.rows:
        if columns["liked"] and not _first(cells, columns["liked"]) and is_ticked():
            unticked += 1
            continue
        written_day = _first(cells, dated) if table.columns else _any_date(cells)
        for reference in _references(document, f"line {line}", cells, columns):
            yield reference, written_day
    if unticked:
        document.warnings.append(
            f"{document.name}: only the rows marked under `liked` were read. "
            f"Left out: {counted(unticked, 'row')} with no mark."
        )


def _says_only_yes(document: Document, liked: Sequence[int]) -> bool:
    """Whether the column is one of ticks, in which an empty cell is the only way not to say yes."""
    rows = read_table(replace(document, problems=[]), _ANY_COLUMN.fullmatch).rows
    said = {parse_liked(_first(cells, liked)) for _, cells in rows}
    return True in said and False not in said


def _references(
    document: Document, location: str, cells: Sequence[str], columns: Columns
) -> list[Reference]:
    def cell(meaning: str) -> str:
        return _first(cells, columns[meaning])

    if (liked := parse_liked(cell("liked") or "yes")) is None:
        document.skip(location, f"{cell('liked')[:40]!r} under `liked` is neither yes nor no.")
        return []
    if (votes := parse_votes(cell("votes"))) is None and cell("votes").lower() not in _BLANK:
        document.skip(location, f"{cell('votes')[:40]!r} is no count, so this pick has no votes.")
    ids = _ids(cells, columns["paper"], columns["quoted"])
    if not ids and _MEANT_AS_ID.search(cell("paper")):
        document.skip(location, f"{cell('paper')[:80]} is not a whole arXiv id.")
        return []
    title = cell("title") if ids or any(columns.values()) else max(cells, key=len)
    entry = work(None, title, split_authors(cell("authors")), cell("abstract"), cell("year"))
    # A title beside a link, with no authors, may be that of any saved web page.
    may_search = (
        bool(entry.authors) or not cell("paper").startswith("http") or "doi" in cell("paper")
    )
    if len(ids) > 1:
        entry = Reference(None)
    entry = replace(entry, liked=liked, votes=votes, may_search=may_search)
    return [replace(entry, paper_id=paper_id) for paper_id in ids] or [entry]


def _first(cells: Sequence[str], columns: Sequence[int]) -> str:
    return next((cells[n] for n in columns if n < len(cells) and cells[n]), "")


def _any_date(cells: Sequence[str]) -> str:
    """With no header to say so, a plain number is not taken for a date."""
    spelled = (cell for cell in cells if not re.fullmatch(r"\d*[.,]?\d*", cell))
    return next((cell for cell in spelled if parse_day(cell, day_first=True)), "")


def _ids(cells: Sequence[str], paper: Sequence[int], quoted: Sequence[int]) -> list[str]:
    if not _DIGITS.search(" ".join(cells)):
        return []
    for cell in (cells[n] for n in paper if n < len(cells)):
        if ids := named_ids(cell) or named_ids(_with_its_zeros(cell)):
            return ids
    others = [cell for n, cell in enumerate(cells) if n not in quoted]
    if ids := [paper_id for cell in others for paper_id in uncited_ids(cell)]:
        return ids
    return [] if paper else list(filter(None, map(bare_id, others)))


def _with_its_zeros(cell: str) -> str:
    """A spreadsheet takes an id for a number, and saves 0704.1230 as 704.123."""
    if not (match := _NUMBER.fullmatch(cell)):
        return ""
    month = match[1].zfill(4)
    return f"{month}.{match[2].ljust(5 if month >= FIRST_FIVE_DIGIT_MONTH else 4, '0')}"
