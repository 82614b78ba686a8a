"""The bookmarks file that every browser exports, or any web page of links."""

import re
from collections.abc import Iterator

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import page_id
from brundage.picks.reading_lists.document import Document
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r"\A<!DOCTYPE\s+(?:NETSCAPE-Bookmark|html)", re.IGNORECASE)
SUFFIXES = (".html", ".htm")
ARCHIVE_MEMBERS = None


def read(document: Document) -> Iterator[Reference]:
    from lxml import etree

    # The format never closes its <DT> and <p>, so a tree of it would be thousands deep.
    links = _Links()
    parser = etree.HTMLParser(target=links, huge_tree=True)  # type: ignore[arg-type]
    parser.feed(document.text or " ")
    parser.close()
    for address, added, words in links.found:
        title = "".join(words).strip()
        yield Reference(page_id(address, title), parse_day(added), title)


class _Links:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self.found: list[tuple[str, str, list[str]]] = []
        self.in_link = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "a":
            added = attributes.get("add_date") or attributes.get("time_added", "")
            self.found.append((attributes.get("href", ""), added, []))
            self.in_link = True

    def data(self, text: str) -> None:
        if self.in_link:
            self.found[-1][2].append(text)

    def end(self, tag: str) -> None:
        self.in_link &= tag != "a"

    def close(self) -> None:
        pass
