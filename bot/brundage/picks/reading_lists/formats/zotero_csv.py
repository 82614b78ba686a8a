"""Zotero's CSV export."""

import re
from collections.abc import Iterator

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.dates import parse_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.table import read_table

SIGNATURE = re.compile(
    r"^(?=.*[,;\t])(?=.*\bitem.?type\b)(?=.*\b(?:date.?added|publication.?(?:title|year))\b)(?![\[{])",
    re.IGNORECASE | re.MULTILINE,
)
SUFFIXES = ()
ARCHIVE_MEMBERS = None

_COLUMNS = {"key", "itemtype", "title", "url", "doi", "extra", "dateadded", "publicationtitle"}


def read(document: Document) -> Iterator[Reference]:
    rows = list(read_table(document, _COLUMNS.__contains__).records())
    days = parse_days(document, (row.get("dateadded", "") for row in rows))
    for row in rows:
        yield Reference(
            _paper_id(row),
            days[row.get("dateadded", "")],
            row.get("title", ""),
            row.get("author", ""),
        )


def _paper_id(row: dict[str, str]) -> str | None:
    def cells(*columns: str) -> list[str]:
        return [row.get(column, "") for column in columns]

    # Notes are the reader's own annotations, and cite other papers.
    return own_id(
        addresses=cells("url", "doi", "linkattachments"),
        venues=cells("publicationtitle", "publisher", "archive", "librarycatalog", "title"),
        numbers=cells("number", "archivelocation", "volume", "pages"),
        notes=cells("extra"),
        files=cells("fileattachments", "title"),
    )
