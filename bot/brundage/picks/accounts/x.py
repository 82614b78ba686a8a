"""An X account's own posts. Each one read costs money."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import requests
import tweepy

from brundage.clock import Clock
from brundage.config.channels import XSettings
from brundage.config.curators import CuratorSettings
from brundage.connections import MALFORMED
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
from brundage.text.mentions import mentioned_ids

_POSTS_PER_PAGE = 25
_FIELDS = ["created_at", "entities", "note_tweet", "referenced_tweets"]
_MOST_EMPTY_PAGES = 20


@dataclass(frozen=True)
class XReader:
    """`charge` books dollars, and raises SyncError past the cap."""

    client: Any
    channel: XSettings
    charge: Callable[[float], None]
    refund: Callable[[float], None]
    clock: Clock

    def own_profile(self) -> str:
        me = self.ask(self.client.get_me, self.channel.user_read_price, 1)
        return profile_url(me.data.username)

    def ask(self, request: Callable[..., Any], price: float, most: int) -> Any:
        """Book the most that the request can cost, send it, and refund what it did not cost."""
        self.charge(price * most)
        with self._explaining_failures():
            try:
                reply = request(user_auth=True)
            except (tweepy.HTTPException, requests.ConnectionError):
                self.refund(price * most)
                raise
        returned = len(reply.data) if isinstance(reply.data, list) else int(bool(reply.data))
        self.refund(price * (most - returned))
        if reply.errors and not reply.data:
            if any("authoriz" in str(error.get("title", "")).lower() for error in reply.errors):
                raise SyncError("its posts are protected")
            raise Gone
        return reply

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except tweepy.TooManyRequests as error:
            raise RateLimited(self.clock.now(), error.reset_time) from None
        except tweepy.HTTPException as error:
            status = error.response.status_code
            raise SyncError(f"X answered HTTP {status} {' '.join(error.api_messages)}") from None
        except MALFORMED:
            raise SyncError("X sent something other than posts") from None
        except requests.RequestException as error:
            raise Unreachable(error) from None


@dataclass(frozen=True)
class XAccount:
    name: str
    reader: XReader
    settings: CuratorSettings
    own: OwnAccounts

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        self.own.refuse_if_own(profile_url(self.name))
        # Kept in the cursor, since looking it up is charged for too.
        user = cursor.get("user") or self._user_id()
        yield Page([], {**cursor, "user": user})
        first_sync_posts = max(self.settings.first_sync_posts // 10, 1)
        for page in timeline_pages(partial(self._posts, user), cursor, first_sync_posts):
            yield Page(page.picks, {**page.cursor, "user": user})

    def _user_id(self) -> str:
        request = partial(self.reader.client.get_user, username=self.name)
        if not (user := self.reader.ask(request, self.reader.channel.user_read_price, 1).data):
            raise Gone
        return str(user.id)

    def _posts(self, user: str, after: str | None, before: str | None) -> list[Post]:
        token = None
        # A page whose posts were all left out is empty, and yet not the last.
        for _ in range(_MOST_EMPTY_PAGES):
            request = partial(
                self.reader.client.get_users_tweets,
                user,
                since_id=after,
                until_id=before,
                pagination_token=token,
                max_results=_POSTS_PER_PAGE,
                exclude=["retweets"],
                tweet_fields=_FIELDS,
            )
            reply = self.reader.ask(request, self.reader.channel.read_price, _POSTS_PER_PAGE)
            if not (reply.meta or reply.data):
                raise SyncError("X sent something other than posts")
            token = reply.meta.get("next_token")
            if reply.data or not token:
                break
        return [_post(tweet) for tweet in reply.data or ()]


def profile_url(name: str) -> str:
    return f"https://x.com/{name}"


def _post(tweet: Any) -> Post:
    """A long post's full text and links are in its `note_tweet`."""
    parts = [tweet.data, tweet.data.get("note_tweet") or {}]
    links = [link for part in parts for link in (part.get("entities") or {}).get("urls", ())]
    texts = [link.get(key) for link in links for key in ("expanded_url", "unwound_url")]
    ids = mentioned_ids(" and ".join(filter(None, texts + [part.get("text") for part in parts])))
    is_repost = any(other.type == "retweeted" for other in tweet.referenced_tweets or ())
    return Post(
        str(tweet.id), tweet.created_at and tweet.created_at.date(), [] if is_repost else ids
    )
