"""Markdown or plain text: links, ids or titles, one entry a line."""

import re
from collections.abc import Iterator

from brundage.domain import Reference
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.formats import bibtex
from brundage.picks.reading_lists.list_items import title_guesses
from brundage.picks.reading_lists.pasted_bibtex import entries_of, marked_lines
from brundage.picks.reading_lists.unsupported import refuse_other_structures
from brundage.text.dates import parse_day
from brundage.text.mentions import bare_id, mentioned_ids

SIGNATURE = None
SUFFIXES = (".txt", ".md", ".markdown", ".org")
ARCHIVE_MEMBERS = None

_BULLET = re.compile(r"^(?:[-+•>|]\s*|\*(?!\*)\s*|\d{1,4}[.)]\s+|\[[ xX]?\]\s*){1,4}")
_BETWEEN_WORDS = re.compile(r"[\s,;\ufffd]+")
_WRAPPING = "[]()<>\"'`*_:.“”‘’"
_DAY = re.compile(r"(?<![\w/.-])\d{4}-\d\d-\d\d(?!\d)")
_DIGITS = re.compile(r"\d{3}")
_LIST_OR_HEADING = re.compile(r"^\s*(?:[-*+•|]|#+|\d{1,4}[.)])\s", re.MULTILINE)
_LIKE_AN_ID = re.compile(r"(?:\S*arxiv\S{0,12}[:/])?\d{3,4}\.\d{3,6}(?:v\d+)?…?", re.IGNORECASE)


def read(document: Document) -> Iterator[Reference]:
    refuse_other_structures(document)
    # In notes that have a list, the other lines are prose, which is not sent to arXiv.
    has_list = bool(_LIST_OR_HEADING.search(document.opening))
    has_bibtex = False
    for number, (whole_line, is_bibtex) in enumerate(marked_lines(document), 1):
        if is_bibtex:
            has_bibtex = True
            continue
        line, bullets = _BULLET.subn("", whole_line.strip())
        written_day = _DAY.search(line)
        day = parse_day(written_day[0]) if written_day else None
        if ids := _ids(line):
            yield from (Reference(paper_id, day) for paper_id in ids)
        elif _LIKE_AN_ID.fullmatch(line):
            document.skip(f"line {number}", f"{line[:80]} is not a whole arXiv id.")
        elif any(map(str.isalpha, line)) and not line.startswith("#"):
            title, *others = title_guesses(line)
            may_search = bool(bullets) or not has_list
            yield Reference(None, day, title, may_search=may_search, other_titles=tuple(others))
    if has_bibtex:
        yield from bibtex.read_lines(document, entries_of(document))


def _ids(line: str) -> list[str]:
    if not _DIGITS.search(line):
        return []
    bare = [key for cell in _DAY.sub("", line).split("|") for key in _leading_ids(cell)]
    return list(dict.fromkeys([*bare, *mentioned_ids(line)]))


def _leading_ids(line: str) -> Iterator[str]:
    """Bare ids that open a line or a table's cell. Further on, such a number may be anything."""
    for word in filter(None, _BETWEEN_WORDS.split(line)):
        if paper_id := bare_id(word.strip(_WRAPPING)):
            yield paper_id
        elif any(map(str.isalnum, word)) and not mentioned_ids(word):
            return
