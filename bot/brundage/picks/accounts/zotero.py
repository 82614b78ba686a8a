"""A Zotero library or collection, read whole through the web API whenever it has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import httpx
from pyzotero.zotero import Zotero

from brundage.clock import Clock
from brundage.config.curators import CuratorSettings
from brundage.connections import MALFORMED
from brundage.connections.httpx_client import BoundedClient
from brundage.domain import Reference
from brundage.picks.accounts.base import (
    LONGEST_PAUSE,
    Cursor,
    Page,
    RateLimited,
    SyncError,
    Unreachable,
)
from brundage.picks.reading_lists.zotero_items import item_reference

_ITEMS_PER_PAGE = 100
_MOST_PAGES = 2000
_MOST_READINGS = 3
_MOST_TRIES = 3
# A longer pause ends the sync, which starts again once it is over.
_LONGEST_WAIT = timedelta(minutes=2)
_COLLECTIONS_NAMED = 10
_BUSY = (429, 503)


class _Changed(Exception):
    """The library was edited while it was read, which can move an item to a page already read."""


class _PacedClient(BoundedClient):
    """Obeys Zotero's requests to slow down. Its waits are no part of a request's deadline."""

    def __init__(self, seconds: float, clock: Clock, check: Callable[[httpx.Response], None]):
        super().__init__(seconds)
        self._clock, self._check = clock, check
        self.backoff_until = 0.0

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        for _ in range(_MOST_TRIES):
            wait = self.backoff_until - self._clock.now().timestamp()
            if wait > _LONGEST_WAIT.total_seconds():
                break
            self._clock.sleep(max(wait, 0))
            reply = super().send(request, **options)
            # Taken from pyzotero, which would sleep for any length of time and lose a refused page.
            asked = [reply.headers.pop(name, "") for name in ("Backoff", "Retry-After")]
            if seconds := max(int(text) if text.isdecimal() else 0 for text in asked):
                pause = min(seconds, LONGEST_PAUSE.total_seconds())
                self.backoff_until = self._clock.now().timestamp() + pause
            if reply.status_code not in _BUSY:
                self._check(reply)
                return reply
            if not seconds:
                break
        raise RateLimited(self._clock.now(), self.backoff_until)


class ZoteroLibrary:
    def __init__(self, settings: CuratorSettings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._version: str | None = None

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        """One page, which has the whole library unless that is as it was at the cursor."""
        with self._http() as http, _explaining_failures():
            if cursor.get("backoff_until", 0) < (self._clock.now() + LONGEST_PAUSE).timestamp():
                http.backoff_until = cursor.get("backoff_until", 0)
            client = self._client(http)
            for _ in range(_MOST_READINGS):
                try:
                    library = self._read(client, cursor)
                except _Changed:
                    continue
                reached = {"read": self._what_was_read(client), "backoff_until": http.backoff_until}
                yield Page([], reached, library=library)
                return
        raise SyncError("the library kept changing while it was read; the next sync tries again")

    def check(self) -> str:
        """Try the key, and look for the collection."""
        with self._http() as http, _explaining_failures(), suppress(_Changed):
            client = self._client(http)
            client.top(limit=1)
            if self._settings.zotero_collection:
                _collection_keys(client, self._settings.zotero_collection)
        return "the Zotero library can be read"

    def _http(self) -> _PacedClient:
        return _PacedClient(self._settings.timeout, self._clock, self._check)

    def _client(self, http: httpx.Client) -> Any:
        settings = self._settings
        key = settings.zotero_key and settings.zotero_key.get_secret_value().strip()
        kind, _, number = (settings.zotero_library or "users/0").partition("/")
        client = Zotero(number, kind.removesuffix("s"), key)
        client.client.close()
        client.client, client.endpoint = http, settings.zotero_url
        if not settings.zotero_library:
            # The client's own `key_info` would put the key in the address.
            address = f"{settings.zotero_url.rstrip('/')}/keys/current"
            client.library_id = int(
                http.get(address, headers=client.default_headers()).json()["userID"]
            )
        return client

    def _read(self, client: Any, cursor: Cursor) -> list[Reference] | None:
        self._version = None
        client.top(limit=1)
        if cursor.get("read") == self._what_was_read(client):
            return None
        if not self._settings.zotero_collection:
            return list(_references(client, client.top(limit=_ITEMS_PER_PAGE)))
        references: list[Reference] = []
        for key in _collection_keys(client, self._settings.zotero_collection):
            references += _references(
                client, client.collection_items_top(key, limit=_ITEMS_PER_PAGE)
            )
        return references

    def _what_was_read(self, client: Any) -> list[Any]:
        library = f"{client.library_type}/{client.library_id}"
        return [library, self._settings.zotero_collection, int(str(self._version))]

    def _check(self, reply: httpx.Response) -> None:
        if reply.status_code in (401, 403):
            raise SyncError(
                "Zotero refuses the key. Make one that may read this library at "
                "www.zotero.org/settings/keys"
            )
        if reply.status_code == 404:
            raise SyncError("Zotero has no such library. Check zotero_library")
        if reply.status_code != 200:
            raise SyncError(f"Zotero answered HTTP {reply.status_code}")
        version = reply.headers.get("Last-Modified-Version", self._version)
        if self._version not in (None, version):
            raise _Changed
        self._version = version


def _all(client: Any, first_page: Any) -> Iterator[Any]:
    """The data of each object on this page and the next ones."""
    page, count = first_page, 0
    for _ in range(_MOST_PAGES):
        if not isinstance(page, list):
            raise TypeError
        count += len(page)
        yield from (item["data"] for item in page)
        if not client.links.get("next"):
            # What is missing would be taken for removed.
            if count < int(client.request.headers.get("Total-Results", 0)):
                raise SyncError("Zotero sent only part of the library")
            return
        page = client.follow()
    raise SyncError(f"it has over {_MOST_PAGES * _ITEMS_PER_PAGE:,} items. Set zotero_collection")


def _references(client: Any, first_page: Any) -> Iterator[Reference]:
    items = (item for item in _all(client, first_page) if not item.get("deleted"))
    return filter(None, map(item_reference, items))


def _collection_keys(client: Any, wanted: str) -> list[str]:
    """The collections of this name or key, and all those inside them."""
    collections = [c for c in _all(client, client.collections()) if not c.get("deleted")]
    keys = [
        c["key"] for c in collections if wanted.lower() in (c["key"].lower(), c["name"].lower())
    ]
    if not keys:
        names = ", ".join(sorted(c["name"] for c in collections)[:_COLLECTIONS_NAMED]) or "none"
        raise SyncError(f"it has no collection named {wanted}. It has: {names}")
    for parent in keys:  # The list grows as it is walked.
        children = (c["key"] for c in collections if c.get("parentCollection") == parent)
        keys += [key for key in children if key not in keys]
    return keys


@contextmanager
def _explaining_failures() -> Iterator[None]:
    try:
        yield
    except httpx.HTTPError as error:
        raise Unreachable(error) from None
    except MALFORMED:
        raise SyncError("the server sent something other than a Zotero library") from None
