"""Mastodon, and servers with its API."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from typing import Any

import lxml.html
from mastodon import Mastodon, MastodonError

from brundage.config.channels import MastodonSettings
from brundage.connections import MALFORMED
from brundage.domain import Image
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Outgoing,
    ParentGone,
    Paused,
    Rejected,
    Resources,
    TryLater,
    Unreadable,
)
from brundage.posting.channels.http import classify, refused
from brundage.posting.channels.session import Session
from brundage.posting.disarm import disarm
from brundage.posting.format import Format
from brundage.posting.recognise import Seen
from brundage.text.lengths import MASTODON_USUAL_LIMIT, SHORTENED_LINK, mastodon_length

log = logging.getLogger(__name__)

_REMEDY = "set a new access_token that may read and write (Preferences, Development)"
_PAGE = 40
_LONGEST_ALT_TEXT = 1500
_PROCESSING_SECONDS = 20


class MastodonChannel(Channel):
    def __init__(self, settings: MastodonSettings, resources: Resources) -> None:
        self.settings, self.clock = settings, resources.clock
        self.session = Session(settings.url, settings.timeout)
        self.api = Mastodon(
            api_base_url=self.session.url,
            access_token=settings.access_token.get_secret_value(),
            session=self.session,
            ratelimit_method="throw",
            # Otherwise an upload probes the version, and recurses without end if that fails.
            mastodon_version="4.4.0",
            version_check_mode="created",
        )

    def check(self) -> str:
        with self._requesting():
            self.api.account_statuses(self._account["id"], limit=1)
            flag = "" if self._account.get("bot") else "; mark it as automated in its profile"
            return f"@{self._account['acct']}, {self._limits()[0]:,} characters a post{flag}"

    def format(self, limit: int = MASTODON_USUAL_LIMIT, per_link: int = SHORTENED_LINK) -> Format:
        return Format(
            lambda text: mastodon_length(text, per_link) <= limit,
            disarm,
            threaded=self.settings.layout == "thread",
            hashtags=True,
        )

    def connect(self) -> Format:
        return self.format(*self._limits())

    def send(self, post: Outgoing) -> str:
        media_id = post.image and self._upload(post.image)
        try:
            with self._requesting(posting=True):
                status = self.api.status_post(
                    post.message.text,
                    in_reply_to_id=post.parent_id,
                    media_ids=[media_id] if media_id else None,
                    visibility="unlisted" if post.parent_id else "public",
                    language="en",
                    idempotency_key=post.key,
                )
                return _id_of(status)
        except Paused as error:
            if post.parent_id and self.session.failure(error).status == 404:
                gone = self._is_gone(post.parent_id)
                raise (ParentGone if gone else Rejected)("the server answered 404") from None
            raise

    def history(self, since: datetime, after_id: str | None) -> Iterator[Seen]:
        read: set[str] = set()
        oldest = None
        with self._requesting():
            while page := self._page(oldest, read):
                for status in page:
                    if (oldest := _id_of(status)) == after_id:
                        return
                    read.add(oldest)
                    if not status.get("reblog"):
                        yield _seen(status)
                if page[-1]["created_at"] < since:
                    return

    def is_unused(self) -> bool:
        with suppress(ChannelError), self._requesting():
            return bool(self._account.get("statuses_count") == 0)
        return False

    @cached_property
    def _account(self) -> Any:
        with self._requesting(logging_in=True):
            return self.api.account_verify_credentials()

    def _page(self, before: str | None, read: set[str]) -> list[Any]:
        page = self.api.account_statuses(self._account["id"], max_id=before, limit=_PAGE)
        if not isinstance(page, list):
            raise TypeError("not a list of statuses")
        # Some servers ignore max_id.
        return [status for status in page if _id_of(status) not in read]

    def _limits(self) -> tuple[int, int]:
        for ask in (self.api.instance_v2, self.api.instance_v1):
            with suppress(Unreadable), self._requesting():
                instance: Any = ask()
                limits = (instance.get("configuration") or {}).get("statuses") or {}
                most = limits.get("max_characters") or instance.get("max_toot_chars")
                per_link = limits.get("characters_reserved_per_url")
                return int(most or MASTODON_USUAL_LIMIT), int(per_link or SHORTENED_LINK)
        return MASTODON_USUAL_LIMIT, SHORTENED_LINK

    def _upload(self, image: Image) -> str | None:
        try:
            with self._requesting():
                alt_text = image.alt_text[:_LONGEST_ALT_TEXT]
                media = self.api.media_post(image.png, "image/png", alt_text, file_name="chart.png")
                for _ in range(_PROCESSING_SECONDS):
                    if media.get("url") or (media := self.api.media(media["id"])).get("url"):
                        return _id_of(media)
                    self.clock.sleep(1)
        except Unreadable as error:
            log.warning("Posting without the chart: %s.", self.session.failure(error))
            return None
        raise TryLater("the server is still processing the chart")

    def _is_gone(self, status_id: str) -> bool:
        with suppress(Unreadable), self._requesting():
            self.api.status(status_id)
            return False
        return True

    @contextmanager
    def _requesting(self, posting: bool = False, logging_in: bool = False) -> Iterator[None]:
        try:
            yield
        except (MastodonError, *MALFORMED) as error:
            failure = self.session.failure(error)
            # snac2 answers a bad token with 422, and Mastodon a token that has no user.
            if failure.status == 422 and (logging_in or failure.says("authenticated user")):
                raise refused(failure, _REMEDY) from None
            raise classify(failure, self.clock.now(), posting=posting, remedy=_REMEDY) from None


def _id_of(entity: Any) -> str:
    if not entity["id"]:
        raise ValueError("no id")
    return str(entity["id"])


def _seen(status: Any) -> Seen:
    html = (status["content"] or "").replace("<br", " <br").replace("</p>", " </p>")
    text = lxml.html.fragment_fromstring(html, create_parent=True).xpath("string()")
    parent = status.get("in_reply_to_id")
    return Seen(_id_of(status), str(parent) if parent else None, str(text))


CHANNEL = MastodonChannel
