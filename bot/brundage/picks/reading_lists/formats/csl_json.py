"""CSL-JSON, as Zotero and Pandoc write it."""

import re
from collections.abc import Iterator
from typing import Any

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import own_id
from brundage.picks.reading_lists.document import Document
from brundage.text.dates import parse_day
from brundage.text.mentions import named_ids

SIGNATURE = re.compile(r'\A\[\s*\{\s*"(?=[\s\S]*"(?:issued|container-title|citation-key)")')
SUFFIXES = (".json",)
ARCHIVE_MEMBERS = None

_DEEPEST = 32


def read(document: Document) -> Iterator[Reference]:
    for position, item in enumerate(_items(document), 1):
        if isinstance(item, dict):
            yield _reference({key.lower(): value for key, value in item.items()})
        elif isinstance(item, str):
            yield Reference(next(iter(named_ids(item)), None), title=item)
        else:
            document.skip(f"item {position}", "this is not a reference.")


def _items(document: Document) -> list[Any]:
    import pyjson5

    # JSON5 forgives what editing by hand leaves: a last comma, a comment.
    try:
        items = pyjson5.decode(document.text.strip() or "[]", maxdepth=_DEEPEST)
    except pyjson5.Json5Exception as error:
        raise document.unreadable(
            "CSL-JSON", _explained(str(error.message), document.text)
        ) from None
    if isinstance(items, dict):
        items = items.get("items") or items.get("references") or ("title" in items and [items])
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
    people = item["author"] if isinstance(item.get("author"), list) else []
    names = (p.get("family") or p.get("literal") or "" for p in people if isinstance(p, dict))
    day = parse_day(_date(item.get("accessed") or item.get("dateadded")))
    return Reference(paper_id, day, str(item.get("title") or ""), "; ".join(map(str, names)))


def _date(value: object) -> str:
    match value:
        case {"date-parts": [[year, month, day, *_], *_]}:
            return "-".join(str(part).removesuffix(".0") for part in (year, month, day))
        case {"raw": str(text)} | {"literal": str(text)} | str(text):
            return text
    return ""
