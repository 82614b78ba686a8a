"""Zotero's CSV export."""

import re
from collections.abc import Iterator

from brundage.domain import Reference
from brundage.picks.reading_lists.dates import with_days
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.table import read_table
from brundage.picks.reading_lists.works import split_authors
from brundage.picks.reading_lists.zotero_items import fields_reference

SIGNATURE = re.compile(
    r"^(?=.*[,;\t])(?=.*\bitem.?type\b)(?=.*\b(?:date.?added|publication.?(?:title|year))\b)"
    # Only the reader of other spreadsheets knows these columns.
    r"(?![\[{])(?!.*\b(?:liked|votes)\b)",
    re.IGNORECASE | re.MULTILINE,
)
SUFFIXES = ()
ARCHIVE_MEMBERS = None

_COLUMNS = {"key", "itemtype", "title", "url", "doi", "extra", "dateadded", "publicationtitle"}


def read(document: Document) -> Iterator[Reference]:
    rows = read_table(document, _COLUMNS.__contains__).records()
    return with_days(document, map(_entry, rows))


def _entry(row: dict[str, str]) -> tuple[Reference, str]:
    # Each author is `Family, Given`, also where there is only one.
    authors = split_authors(f"{row.get('author', '')};")
    return fields_reference(row, authors), row.get("dateadded", "")
