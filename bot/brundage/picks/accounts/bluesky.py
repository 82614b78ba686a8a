"""A Bluesky account's posts, read from its repository, which needs no login."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx
from atproto_client import Client
from atproto_client.exceptions import ModelError, RequestErrorBase

from brundage.clock import Clock
from brundage.config.curators import CuratorSettings
from brundage.connections import MALFORMED
from brundage.connections.httpx_client import atproto_request
from brundage.picks.accounts.base import (
    Cursor,
    Gone,
    OwnAccounts,
    Page,
    RateLimited,
    SyncError,
    Unreachable,
    bluesky_profile,
)
from brundage.picks.accounts.timeline import Post, timeline_pages
from brundage.text.dates import parse_day
from brundage.text.mentions import mentioned_ids

_POSTS_PER_PAGE = 100
_GONE = ("RepoNotFound", "RepoTakendown", "RepoDeactivated", "RepoSuspended", "NotFound")


@dataclass(frozen=True)
class BlueskyAccount:
    handle: str
    settings: CuratorSettings
    own: OwnAccounts
    clock: Clock

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        self.own.refuse_if_own(bluesky_profile(self.handle))
        with (
            closing(atproto_request(self.settings.timeout)) as request,
            self._explaining_failures(),
        ):
            client = Client(self.settings.bluesky_url.rstrip("/"), request=request)
            if self.handle.startswith("did:"):
                repository = client.com.atproto.repo.describe_repo({"repo": self.handle})
                self.own.refuse_if_own(bluesky_profile(repository.handle))
            read = partial(self._posts, client)
            yield from timeline_pages(read, cursor, self.settings.first_sync_posts)

    def _posts(self, client: Client, _: str | None, before: str | None) -> list[Post]:
        reply = client.com.atproto.repo.list_records(
            {
                "repo": self.handle,
                "collection": "app.bsky.feed.post",
                "limit": _POSTS_PER_PAGE,
                "cursor": before,
            }
        )
        return [_post(record.uri, record.value) for record in reply.records]

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except RequestErrorBase as error:
            if not (reply := error.response):
                raise Unreachable(error) from None
            if reply.status_code == 429:
                reset = str(reply.headers.get("ratelimit-reset", ""))
                raise RateLimited(
                    self.clock.now(), int(reset) if reset.isdecimal() else None
                ) from None
            name, message = (getattr(reply.content, key, "") or "" for key in ("error", "message"))
            if name in _GONE or message.startswith("Could not find repo"):
                raise Gone from None
            raise SyncError(
                f"the server answered HTTP {reply.status_code} {name}".strip()
            ) from None
        except httpx.HTTPError as error:
            raise Unreachable(error) from None
        except (ModelError, *MALFORMED):
            raise SyncError("the server sent something other than posts") from None


def _post(uri: str, record: Any) -> Post:
    """The text shows links cut short; facets and the link card hold them whole."""
    facets = _field(record, "facets") or ()
    links = [
        _field(feature, "uri") for facet in facets for feature in _field(facet, "features") or ()
    ]
    embed = _field(record, "embed")
    links.append(_field(_field(_field(embed, "media") or embed, "external"), "uri"))
    ids = mentioned_ids(" and ".join(map(str, filter(None, [*links, _field(record, "text")]))))
    return Post(uri.rpartition("/")[2], parse_day(str(_field(record, "created_at"))), ids)


def _field(value: object, name: str) -> Any:
    return getattr(value, name, None)
