"""CSL-JSON, as Zotero and Pandoc write it, and JSON in Zotero's own fields."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.document import MEGABYTE, MOST_BYTES, Document, refuse_if_larger
from brundage.picks.reading_lists.json_stream import as_list, at, stream_items
from brundage.picks.reading_lists.works import work
from brundage.picks.reading_lists.zotero_items import item_reference
from brundage.text.dates import parse_day
from brundage.text.mentions import named_ids

SIGNATURE = re.compile(r'\A\[\s*\{\s*"(?=[\s\S]*"(?:issued|container-title|citation-key)")')
SUFFIXES = (".json",)
ARCHIVE_MEMBERS = None

_DEEPEST = 32
# A smaller file may have been edited by hand, and is read whole by a parser that forgives that.
_LARGEST_EDITED = 4 * MEGABYTE
_JUDGING_FIELDS = {"liked", "like"}
_NAMING_FIELDS = {"title", "url", "doi", "id", "number", "note"}


def read(document: Document) -> Iterator[Reference]:
    for position, item in enumerate(_items(document), 1):
        fields = {key.lower(): item[key] for key in item} if isinstance(item, dict) else {}
        if isinstance(item, str):
            yield work(next(iter(named_ids(item)), None), item, ())
        elif "itemtype" in fields or at(fields, "data", "itemType"):
            data = fields["data"] if isinstance(fields.get("data"), dict) else fields
            yield from filter(None, [item_reference(data)])
        elif unread := _JUDGING_FIELDS & fields.keys():
            document.skip(f"item {position}", f"`{min(unread)}` is read only from a CSV file.")
        elif _NAMING_FIELDS & fields.keys():
            yield _reference(fields)
        else:
            document.skip(f"item {position}", "this is not a reference in CSL-JSON.")


def _items(document: Document) -> Iterable[Any]:
    import pyjson5

    if document.size > _LARGEST_EDITED:
        refuse_if_larger(document.name, document.size, MOST_BYTES)
        key = "items" if document.opening.startswith("{") else ""
        return stream_items(document, document.chunks(), key)
    text = "".join(document.lines())
    try:
        items = pyjson5.decode(text.strip() or "[]", maxdepth=_DEEPEST)
    except pyjson5.Json5Exception as error:
        raise document.unreadable("CSL-JSON", _explained(str(error.message), text)) from None
    if isinstance(items, dict):
        # A work's own `references` are what it cites.
        items = (
            [items]
            if "title" in items and "items" not in items
            else (items.get("items") or items.get("references"))
        )
    if not isinstance(items, list):
        raise document.unreadable("CSL-JSON", "it holds no list of references")
    return items


def _explained(message: str, text: str) -> str:
    def line(offset: re.Match[str]) -> str:
        return "near line " + str(text.count("\n", 0, int(offset[1])) + 1)

    return re.sub(r"near (\d+)", line, message)


def _reference(item: dict[str, Any]) -> Reference:
    def fields(*names: str) -> list[str]:
        return [str(item.get(name) or "") for name in names]

    paper_id = own_id(
        addresses=fields("url", "doi", "id"),
        venues=fields("container-title", "publisher", "archive", "source", "publicationtitle"),
        numbers=fields("number", "archive_location", "volume", "page"),
        notes=fields("note", "extra"),
    )
    names = (
        str(at(person, "literal") or f"{at(person, 'given') or ''} {at(person, 'family') or ''}")
        for person in as_list(item.get("author"))
    )
    title, abstract, issued = fields("title", "abstract", "issued")
    entry = work(paper_id, title, names, abstract, issued)
    return replace(entry, picked_on=parse_day(_date(item.get("accessed") or item.get("dateadded"))))


def _date(value: object) -> str:
    match value:
        case {"date-parts": [[year, month, day, *_], *_]}:
            return "-".join(str(part).removesuffix(".0") for part in (year, month, day))
        case {"raw": str(text)} | {"literal": str(text)} | str(text):
            return text
    return ""
