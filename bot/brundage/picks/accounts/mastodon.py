"""A Mastodon account's public posts and boosts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from mastodon import Mastodon, MastodonAPIError, MastodonError, MastodonRatelimitError

from brundage.clock import Clock
from brundage.config.channels import MastodonSettings
from brundage.config.curators import CuratorSettings
from brundage.connections import MALFORMED
from brundage.connections.requests_session import BoundedSession
from brundage.picks.accounts.base import (
    Cursor,
    Gone,
    OwnAccounts,
    Page,
    RateLimited,
    SyncError,
    Unreachable,
)
from brundage.picks.accounts.timeline import Post, timeline_pages
from brundage.picks.markup import ids_in_html

_POSTS_PER_PAGE = 40
_PUBLIC = ("public", "unlisted")


@dataclass(frozen=True)
class MastodonAccount:
    """`token` is the bot's, if it lives on the same server: some show nothing without one."""

    profile: str
    token: str | None
    settings: CuratorSettings
    own: OwnAccounts
    clock: Clock

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        server, _, name = self.profile.partition("/@")
        client = _client(server, self.token, self.settings.timeout)
        with client.session, _explaining_failures(client, self.clock):
            account = client.account_lookup(name)
            self.own.refuse_if_own(account["url"])
            if account.get("suspended"):
                raise Gone
            if moved := account.get("moved"):
                raise SyncError(f"it has moved to {moved['url']}; put that in the config")
            read = partial(self._posts, client, account["id"])
            yield from timeline_pages(read, cursor, self.settings.first_sync_posts)

    def _posts(self, client: Mastodon, owner: str, _: str | None, before: str | None) -> list[Post]:
        statuses = client.account_statuses(owner, max_id=before, limit=_POSTS_PER_PAGE)
        return [
            Post(str(status["id"]), status["created_at"].date(), self._paper_ids(status))
            for status in statuses
        ]

    def _paper_ids(self, status: Any) -> list[str]:
        shown = status.get("reblog") or status
        is_public = status["visibility"] in _PUBLIC and shown["visibility"] in _PUBLIC
        if not is_public or self.own.contains(shown["account"]["url"]):
            return []
        return ids_in_html(shown["content"] or "")


def own_profile(channel: MastodonSettings, clock: Clock) -> str:
    client = _client(channel.url, channel.access_token.get_secret_value(), channel.timeout)
    with client.session, _explaining_failures(client, clock):
        return str(client.account_verify_credentials()["url"])


def _client(server: str, token: str | None, timeout: float) -> Mastodon:
    return Mastodon(
        api_base_url=server,
        access_token=token,
        session=BoundedSession(timeout),
        ratelimit_method="throw",
        user_agent="brundage",
    )


@contextmanager
def _explaining_failures(client: Mastodon, clock: Clock) -> Iterator[None]:
    try:
        yield
    except MastodonRatelimitError:
        raise RateLimited(clock.now(), client.ratelimit_reset) from None
    except MastodonAPIError as error:
        status = next((part for part in error.args if isinstance(part, int)), None)
        if status in (404, 410):
            raise Gone from None
        if status == 429:
            raise RateLimited(clock.now()) from None
        cause = f"answered HTTP {status}" if status else "sent something other than posts"
        raise SyncError(f"the server {cause}") from None
    except MastodonError as error:
        raise Unreachable(error) from None
    except MALFORMED:
        # The library passes on whatever shape of JSON it is given.
        raise SyncError("the server sent something other than posts") from None
