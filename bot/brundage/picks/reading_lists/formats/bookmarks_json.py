"""Firefox's backup of its bookmarks, and the `Bookmarks` file of Chrome and its kin."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import page_id
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.json_stream import as_list
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r'\A\{[\s\S]*?(?:"text/x-moz-place|"roots"\s*:\s*\{)')
SUFFIXES = ()
ARCHIVE_MEMBERS = None

# Chrome counts microseconds from the year 1601.
_CHROME_TIME_OF_1970 = 11_644_473_600 * 10**6


def read(document: Document) -> Iterator[Reference]:
    try:
        top = orjson.loads(document.text)
    except orjson.JSONDecodeError as error:
        raise document.unreadable("bookmarks", error) from None
    roots = top.get("roots")
    nodes = list(roots.values()) if isinstance(roots, dict) else [top]
    while nodes:
        if isinstance(node := nodes.pop(), dict):
            nodes += reversed(as_list(node.get("children")))
            if address := node.get("uri") or node.get("url"):
                title = str(node.get("title") or node.get("name") or "")
                yield Reference(page_id(str(address), title), parse_day(_added(node)), title)


def _added(node: dict[str, Any]) -> str:
    if re.fullmatch(r"[0-9]{17}", in_chrome := str(node.get("date_added"))):
        return str(int(in_chrome) - _CHROME_TIME_OF_1970)
    return str(node.get("dateAdded"))
