"""RIS, as Zotero, EndNote and Mendeley write it."""

import re
from collections.abc import Iterator, Mapping

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.dates import parse_days
from brundage.picks.reading_lists.document import Document

SIGNATURE = re.compile(r"\A(?:.*\n){0,6}TY {1,2}- .+\s*\n[A-Z][A-Z0-9] {1,2}-")
SUFFIXES = (".ris",)
ARCHIVE_MEMBERS = None

_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \t\xa0]{1,2}-(?:[ \t\xa0]|$)", re.MULTILINE)
# Files that were joined may lack a line break between them.
_START = re.compile(r"(?:^|(?<=ER  - ))(?=TY  - )", re.MULTILINE)
_ADDRESSES = ("UR", "DO", "L1", "L2", "LK", "L4")
_VENUES = ("T2", "JO", "JF", "JA", "J2", "PB", "DB", "DP")
_NUMBERS = ("VL", "M1", "AN", "SP", "IS", "SN")
_OTHERS = ("N1", "C1", "TI", "T1", "AU", "A1", "Y2")
_TAGS = (*_ADDRESSES, *_VENUES, *_NUMBERS, *_OTHERS)

Record = Mapping[str, list[str]]


def read(document: Document) -> Iterator[Reference]:
    records = _records(document)
    written = ["".join(_values(record, "Y2")[:1]) for record in records]
    days = parse_days(document, written)
    for record, day in zip(records, written, strict=True):
        paper_id = own_id(
            addresses=_values(record, *_ADDRESSES),
            venues=_values(record, *_VENUES),
            numbers=_values(record, *_NUMBERS),
            # Zotero writes the reader's own notes, which cite other papers, as HTML.
            notes=(note for note in _values(record, "C1", "N1") if not note.startswith("<")),
            files=_values(record, "L1"),
        )
        title, authors = _values(record, "TI", "T1"), _values(record, "AU", "A1")
        yield Reference(paper_id, days[day], " ".join(title), "; ".join(authors))


def _records(document: Document) -> list[Record]:
    import rispy

    # The parser wants exact spacing, and drops a record whose closing line was deleted.
    _, *texts = _START.split(_TAG.sub(r"\1  - ", document.text))
    if not texts and document.text.strip():
        raise document.unreadable("RIS", "no record starts with a TY line")
    return list(
        rispy.loads(
            "".join(f"{text}\nER  - \n" for text in texts),
            mapping={tag: tag for tag in ("TY", "ER", *_TAGS)},
            list_tags=list(_TAGS),
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )
    )


def _values(record: Record, *tags: str) -> list[str]:
    return [value for tag in tags for value in record.get(tag, ())]
