"""Zotero's CSV export."""

import re
from collections.abc import Iterator

from brundage.sources.reading_lists.citations import own_id
from brundage.sources.reading_lists.dates import parse_days
from brundage.sources.reading_lists.document import Document, Reference
from brundage.sources.reading_lists.table import read_table

SIGNATURE = re.compile(
    r"^(?=.*[,;\t])(?=.*\bitem.type\b)(?=.*\b(?:date.added|publication.(?:title|year))\b)(?![\[{])",
    re.IGNORECASE | re.MULTILINE,
)
SUFFIXES = ()
ARCHIVE_MEMBERS = None

_COLUMNS = {"key", "item type", "title", "url", "doi", "extra", "date added", "publication title"}


def read(document: Document) -> Iterator[Reference]:
    rows = list(read_table(document, _COLUMNS.__contains__).records())
    days = parse_days(document, (row.get("date added", "") for row in rows))
    for row in rows:
        yield Reference(
            _paper_id(row),
            days[row.get("date added", "")],
            row.get("title", ""),
            row.get("author", ""),
        )


def _paper_id(row: dict[str, str]) -> str | None:
    def cells(*columns: str) -> list[str]:
        return [row.get(column, "") for column in columns]

    # Notes are the reader's own annotations, and cite other papers.
    return own_id(
        addresses=cells("url", "doi", "link attachments"),
        venues=cells("publication title", "publisher", "archive", "library catalog", "title"),
        numbers=cells("number", "archive location", "volume", "pages"),
        notes=cells("extra"),
        files=cells("file attachments", "title"),
    )
