"""The bookmarks file that every browser exports, or any web page of links."""

import re
from collections.abc import Iterator

from brundage.domain import Reference
from brundage.picks.reading_lists.citations import bookmark
from brundage.picks.reading_lists.document import MOST_BYTES, Document, refuse_if_larger
from brundage.picks.reading_lists.works import LONGEST_TITLE
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r"\A<!DOCTYPE\s+(?:NETSCAPE-Bookmark|html)", re.IGNORECASE)
SUFFIXES = (".html", ".htm")
ARCHIVE_MEMBERS = None


def read(document: Document) -> Iterator[Reference]:
    from lxml import etree

    # The format never closes its <DT> and <p>, so a tree of it would be thousands deep.
    links = _Links()
    parser = etree.HTMLParser(target=links, huge_tree=True)  # type: ignore[arg-type]
    refuse_if_larger(document.name, document.size, MOST_BYTES)
    for chunk in document.chunks():
        parser.feed(chunk)
        yield from links.take_finished()
    parser.feed(" ")
    parser.close()
    yield from links.take_finished()


class _Links:
    """Receives the parser's events."""

    def __init__(self) -> None:
        self._finished: list[Reference] = []
        self._link: dict[str, str] | None = None
        self._title = ""

    def take_finished(self) -> list[Reference]:
        finished, self._finished = self._finished, []
        return finished

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "a":
            self.close()
            self._link, self._title = dict(attributes), ""

    def data(self, text: str) -> None:
        if self._link is not None and len(self._title) < LONGEST_TITLE:
            self._title += text

    def end(self, tag: str) -> None:
        if tag == "a":
            self.close()

    def close(self) -> None:
        if (link := self._link) is not None:
            added = parse_day(link.get("add_date") or link.get("time_added", ""))
            self._finished.append(bookmark(link.get("href", ""), self._title.strip(), added))
        self._link = None
