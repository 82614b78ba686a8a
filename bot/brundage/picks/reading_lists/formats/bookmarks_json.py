"""Firefox's backup of its bookmarks, and the `Bookmarks` file of Chrome and its kin."""

import re
from collections.abc import Iterator
from typing import Any

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import bookmark
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.json_stream import BrokenJson, json_events
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r'\A\{[\s\S]*?(?:"text/x-moz-place|"roots"\s*:\s*\{)')
SUFFIXES = ()
ARCHIVE_MEMBERS = None

_KEPT = ("uri", "url", "title", "name", "date_added", "dateAdded")
# Chrome counts microseconds from the year 1601.
_CHROME_TIME_OF_1970 = 11_644_473_600 * 10**6


def read(document: Document) -> Iterator[Reference]:
    # The folders and bookmarks that are open, outermost first, without their children.
    nodes: list[dict[str, Any]] = []
    key = ""
    try:
        for event, value in json_events(document, document.chunks()):
            if event == "start_map":
                nodes.append({})
            elif event == "map_key":
                key = value
            elif event == "end_map":
                node = nodes.pop()
                if address := node.get("uri") or node.get("url"):
                    title = str(node.get("title") or node.get("name") or "")
                    yield bookmark(str(address), title, parse_day(_added(node)))
            elif nodes and key in _KEPT and event in ("string", "number"):
                nodes[-1][key] = value
    except BrokenJson as error:
        raise document.unreadable("bookmarks", error) from None


def _added(node: dict[str, Any]) -> str:
    if re.fullmatch(r"[0-9]{17}", in_chrome := str(node.get("date_added"))):
        return str(int(in_chrome) - _CHROME_TIME_OF_1970)
    return str(node.get("dateAdded"))
