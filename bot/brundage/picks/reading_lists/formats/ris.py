"""RIS, as Zotero, EndNote and Mendeley write it."""

import re
from collections.abc import Iterator, Mapping

from brundage.domain import Reference
from brundage.picks.reading_lists.batches import batches
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.dates import with_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.works import work

SIGNATURE = re.compile(r"\A(?:.*\n){0,6}TY {1,2}- .+\s*\n[A-Z][A-Z0-9] {1,2}-")
SUFFIXES = (".ris",)
ARCHIVE_MEMBERS = None

_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \t]{1,2}-(?:[ \t]|$)", re.MULTILINE)
# Files that were joined may lack a line break between them.
_START = re.compile(r"(?:^|(?<=ER  - ))(?=TY  - )", re.MULTILINE)
_RECORD_START = re.compile(r"\s*TY\s{1,2}-")
_ADDRESSES = ("UR", "DO", "L1", "L2", "LK", "L4")
_VENUES = ("T2", "JO", "JF", "JA", "J2", "PB", "DB", "DP")
_NUMBERS = ("VL", "M1", "AN", "SP", "IS", "SN")
_OTHERS = ("N1", "C1", "TI", "T1", "AU", "A1", "Y2", "AB", "N2", "PY", "Y1", "DA")
_TAGS = (*_ADDRESSES, *_VENUES, *_NUMBERS, *_OTHERS)

Record = Mapping[str, list[str]]


def read(document: Document) -> Iterator[Reference]:
    return with_days(document, map(_reference, _records(document)))


def _reference(record: Record) -> tuple[Reference, str]:
    def first(*tags: str) -> str:
        return next(iter(_values(record, *tags)), "")

    paper_id = own_id(
        addresses=_values(record, *_ADDRESSES),
        venues=_values(record, *_VENUES),
        numbers=_values(record, *_NUMBERS),
        # Zotero writes the reader's own notes, which cite other papers, as HTML.
        notes=(note for note in _values(record, "C1", "N1") if not note.startswith("<")),
        files=_values(record, "L1"),
    )
    title = " ".join(_values(record, "TI") or _values(record, "T1"))
    abstract = " ".join(_values(record, "AB") or _values(record, "N2"))
    authors = _values(record, "AU", "A1")
    return work(paper_id, title, authors, abstract, first("PY", "Y1", "DA")), first("Y2")


def _records(document: Document) -> Iterator[Record]:
    import rispy

    for _, batch in batches(document, _RECORD_START):
        # The parser wants exact spacing, and drops a record whose closing line was deleted.
        texts = _START.split(_TAG.sub(r"\1  - ", batch))[1:]
        if not texts and batch.strip():
            raise document.unreadable("RIS", "no record starts with a TY line")
        yield from rispy.loads(
            "".join(f"{text}\nER  - \n" for text in texts),
            mapping={tag: tag for tag in ("TY", "ER", *_TAGS)},
            list_tags=list(_TAGS),
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )


def _values(record: Record, *tags: str) -> list[str]:
    return [value for tag in tags for value in record.get(tag, ())]
