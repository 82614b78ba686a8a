"""Any RSS or Atom feed."""

import hashlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urljoin, urlsplit

import feedparser

from brundage.clock import Clock
from brundage.config.curators import CuratorSettings
from brundage.domain import Pick
from brundage.picks.accounts.base import Cursor, OwnAccounts, OwnPosts, Page, SyncError
from brundage.picks.accounts.web import download
from brundage.picks.markup import ids_in_html
from brundage.text.mentions import mentioned_ids

_MOST_PAGES = 20
# Feeds that know no date write 1970 or the year 1.
_EARLIEST_YEAR = 1990


@dataclass(frozen=True)
class Feed:
    url: str
    settings: CuratorSettings
    own: OwnAccounts
    clock: Clock

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        """The cursor is the first page's entries as last seen. It moves once all pages are read."""
        self.own.refuse_if_own(self.url)
        seen = set(cursor.get("seen", ()))
        url, visited, newest = self.url, set[str](), list[str]()
        while url and url not in visited and len(visited) < _MOST_PAGES:
            visited.add(url)
            feed = self._download(url)
            entries = {_fingerprint(entry): entry for entry in feed.entries}
            newest = newest or list(entries)
            unseen = [entry for key, entry in entries.items() if key not in seen]
            yield Page([pick for entry in unseen for pick in self._picks(entry)], cursor)
            url = _next_page(feed, url) if unseen and len(unseen) == len(entries) else ""
        yield Page([], {"seen": newest or sorted(seen)})

    def _download(self, url: str) -> Any:
        body = download(url, {}, self.settings.timeout, self.clock.now())
        try:
            # Given bytes, the parser would try them as a file's name.
            feed = feedparser.parse(
                io.BytesIO(body), sanitize_html=False, resolve_relative_uris=False
            )
        except (ValueError, OverflowError, RecursionError):
            feed = {}
        if not feed.get("version"):
            raise SyncError("this is not an RSS or Atom feed")
        if feed.feed.get("generator", "").lower().startswith("brundage"):
            raise OwnPosts
        return feed

    def _picks(self, entry: Any) -> list[Pick]:
        """An entry that links to a paper is that paper. Any other is the papers in its text."""
        links = [link.get("href", "") for link in entry.get("links", ())]
        if any(map(self.own.contains, links)):
            return []
        ids = mentioned_ids(" and ".join([*links, entry.get("id", "")]))
        texts = [entry.get("title"), entry.get("summary")]
        texts += [content.get("value") for content in entry.get("content", ())]
        written = entry.get("published_parsed") or dict(entry).get("updated_parsed")
        today = self.clock.now().date()
        day = min(date(*written[:3]), today) if written and written[0] > _EARLIEST_YEAR else today
        return [Pick(key, day) for key in ids or ids_in_html(" <br> ".join(filter(None, texts)))]


def _fingerprint(entry: Any) -> str:
    """An entry that is edited, as a running list of papers is, counts as new."""
    parts = [entry.get(key) for key in ("id", "link", "title", "summary", "content")]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _next_page(feed: Any, url: str) -> str:
    """RFC 5005's link to older entries. A feed cannot send the bot to another server."""
    links = (link.get("href") for link in feed.feed.get("links", ()) if link.get("rel") == "next")
    try:
        following: str = urljoin(url, next(links, ""))
    except ValueError:
        return ""
    return following if urlsplit(following)[:2] == urlsplit(url)[:2] else ""
