"""Bluesky. A post is a record under a key of our choosing, so a look-up is exact."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

import httpx
from atproto_client import Client, Session, SessionEvent, models
from atproto_core.exceptions import AtProtocolError

from brundage.config.channels import BlueskySettings
from brundage.connections import MALFORMED
from brundage.connections.httpx_client import atproto_request
from brundage.domain import Image
from brundage.logs import keep_secret
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Outgoing,
    Paused,
    Rejected,
    Resources,
    Unreadable,
)
from brundage.posting.channels.http import Failure, classify
from brundage.posting.channels.login_allowance import LoginAllowance
from brundage.posting.format import Format
from brundage.posting.messages import LINK_OR_TAG, Message
from brundage.posting.recognise import Seen
from brundage.text import lengths

log = logging.getLogger(__name__)

_POSTS = "app.bsky.feed.post"
_REMEDY = "check the handle, and set a new app password (Settings, Privacy and security)"
_ACCOUNT_TROUBLE = ("expiredtoken", "invalidtoken", "takedown", "takendown", "deactivated")
_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_TID_RANDOM_BITS = 10
_PNG_WIDTH, _PNG_HEIGHT = slice(16, 20), slice(20, 24)
_LARGEST_IMAGE = 1_000_000  # Older servers' limit, which they enforce at posting, not at upload.
_PAGE = 50


class BlueskyChannel(Channel):
    finds_by_key = True

    def __init__(self, settings: BlueskySettings, resources: Resources) -> None:
        self.settings, self.clock = settings, resources.clock
        self.logins = resources.logins(f"{settings.url} {settings.handle}", settings.password)
        self.allowance = LoginAllowance(resources.notes(settings.addresses()[0]), self.clock)
        self.did = ""
        self._last_microsecond = 0

    def check(self) -> str:
        self.connect()
        return f"@{self.settings.handle} ({self.did})"

    def format(self) -> Format:
        # Nothing is live there without a facet, so text needs no disarming.
        return Format(_fits, threaded=self.settings.layout == "thread")

    def connect(self) -> Format:
        login = self.logins.load()
        if not (login.get("session") and self._resume(login["session"])):
            self._log_in(is_new_password=not login)
        return self.format()

    def send(self, post: Outgoing) -> str:
        record = models.AppBskyFeedPost.Record(
            text=post.message.text,
            created_at=self.clock.now().isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            langs=["en"],
            facets=list(_facets(post.message)) or None,
            reply=_reply(post),
            embed=self._upload(post.image) if post.image else _card(post.message),
        )
        try:
            with self._requesting(posting=True):
                made = self.api.app.bsky.feed.post.create(self.did, record, rkey=post.key)
                post_id = _id_of(made)
        except Rejected:
            # The official server answers a used key with 500; others may refuse it.
            if found := self.find(post.key):
                return found
            raise
        self.allowance.reset()
        return post_id

    def find(self, key: str) -> str | None:
        query = {"repo": self.did, "collection": _POSTS, "rkey": key}
        try:
            with self._requesting():
                return _id_of(self.api.com.atproto.repo.get_record(query))
        except Unreadable as error:
            if "RecordNotFound" in str(error) or "Could not locate record" in str(error):
                return None
            raise

    def history(self, since: datetime, after_id: str | None) -> Iterator[Seen]:
        cursor = None
        with self._requesting():
            while True:
                page = self.api.com.atproto.repo.list_records(
                    {"repo": self.did, "collection": _POSTS, "limit": _PAGE, "cursor": cursor}
                )
                for record in page.records:
                    if _id_of(record) == after_id:
                        return
                    yield _seen(record)
                if not page.records or page.cursor in (None, cursor):
                    return
                if page.records[-1].uri.rpartition("/")[2] < _tid(_microseconds(since)):
                    return
                cursor = page.cursor

    def new_key(self, now: datetime) -> str:
        """A TID: the time in microseconds, then ten random bits. Keys give records their order."""
        self._last_microsecond = max(_microseconds(now), self._last_microsecond + 1)
        return _tid(self._last_microsecond, secrets.randbits(_TID_RANDOM_BITS))

    def close(self) -> None:
        if "api" in vars(self):
            self.api.request.close()

    @cached_property
    def api(self) -> Client:
        client = Client(self.settings.url, atproto_request(self.settings.timeout))
        client.on_session_change(lambda event, session: self._save_session(event, session))
        return client

    def _save_session(self, event: SessionEvent, session: Session) -> None:
        self.did = session.did
        keep_secret((session.access_jwt, session.refresh_jwt))
        # The library would move on to whichever server the account's DID document names.
        self.api.update_base_url(self.settings.url)
        if event is not SessionEvent.IMPORT:
            self.logins.save({"session": session.encode()})

    def _resume(self, session: str) -> bool:
        try:
            with self._requesting():
                self.api.login(session_string=session, fetch_bsky_profile=False)
                self.api.com.atproto.server.get_session()
        except Paused:
            self.close()
            del self.api  # It would send the dead token along with the password.
            return False
        except Unreadable:
            pass  # A server without getSession shows a dead token soon enough.
        return True

    def _log_in(self, is_new_password: bool) -> None:
        if not is_new_password:
            self.allowance.require_one()
        password = self.settings.password.get_secret_value()
        try:
            with self._requesting():
                self.api.login(self.settings.handle, password, fetch_bsky_profile=False)
        except (Paused, Unreadable) as error:
            self.logins.save({"session": None})
            self.allowance.use_one(str(error))
            raise Paused(str(error)) from None
        self.allowance.use_one("the server refuses each session that it gives")

    def _upload(self, image: Image) -> "models.AppBskyEmbedImages.Main | None":
        if len(image.png) > _LARGEST_IMAGE:
            log.warning("Posting without the chart: it is too large for Bluesky.")
            return None
        try:
            with self._requesting():
                blob = self.api.upload_blob(image.png).blob
        except Unreadable as error:
            log.warning("Posting without the chart: %s.", error)
            return None
        width, height = (
            int.from_bytes(image.png[_PNG_WIDTH]),
            int.from_bytes(image.png[_PNG_HEIGHT]),
        )
        shape = models.AppBskyEmbedDefs.AspectRatio(width=width, height=height)
        chart = models.AppBskyEmbedImages.Image(alt=image.alt_text, image=blob, aspect_ratio=shape)
        return models.AppBskyEmbedImages.Main(images=[chart])

    @contextmanager
    def _requesting(self, posting: bool = False) -> Iterator[None]:
        try:
            yield
        except (AtProtocolError, httpx.HTTPError, *MALFORMED) as error:
            raise self._explain(_failure(error), posting) from None

    def _explain(self, failure: Failure, posting: bool) -> ChannelError:
        if failure.is_refusal and failure.says(*_ACCOUNT_TROUBLE):
            if failure.says("token"):
                self.logins.save({"session": None})
            return Paused(f"the login was refused: {failure}; if this lasts, {_REMEDY}")
        return classify(failure, self.clock.now(), posting=posting, remedy=_REMEDY)


def _fits(text: str) -> bool:
    return (
        len(text.encode()) <= lengths.BLUESKY_BYTES
        and lengths.count_graphemes(text) <= lengths.BLUESKY_LIMIT
    )


def _failure(error: Exception) -> Failure:
    if response := getattr(error, "response", None):
        words = str(error).removeprefix(str(response.status_code))
        return Failure(words, response.status_code, response.headers)
    cause = error.__cause__ or error
    unsent = isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout)
    # A parser's complaint quotes what it was given, which may be a token that we have yet to learn.
    words = str(cause) if isinstance(cause, httpx.HTTPError) else "an answer that makes no sense"
    return Failure(words, connected=not unsent)


def _microseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1_000_000)


def _tid(microseconds: int, random_bits: int = 0) -> str:
    """13 digits of base 32."""
    number = microseconds << _TID_RANDOM_BITS | random_bits
    return "".join(_TID_DIGITS[number >> shift & 31] for shift in range(60, -1, -5))


def _id_of(record: Any) -> str:
    """A reply must name both the address and the content of its parent."""
    return f"{record.uri}#{record.cid}"


def _reference(post_id: str) -> "models.ComAtprotoRepoStrongRef.Main":
    uri, _, cid = post_id.partition("#")
    return models.ComAtprotoRepoStrongRef.Main(uri=uri, cid=cid)


def _reply(post: Outgoing) -> "models.AppBskyFeedPost.ReplyRef | None":
    if not (post.parent_id and post.root_id):
        return None
    return models.AppBskyFeedPost.ReplyRef(
        root=_reference(post.root_id), parent=_reference(post.parent_id)
    )


def _card(message: Message) -> "models.AppBskyEmbedExternal.Main | None":
    """Bluesky shows a link's card only if the post brings it."""
    if not (card := message.card):
        return None
    link = models.AppBskyEmbedExternal.External(
        uri=card.url, title=card.title, description=card.description
    )
    return models.AppBskyEmbedExternal.Main(external=link)


def _facets(message: Message) -> Iterator["models.AppBskyRichtextFacet.Main"]:
    facet = models.AppBskyRichtextFacet
    last_of_each = {match[0]: match.start() for match in LINK_OR_TAG.finditer(message.text)}
    for word, position in last_of_each.items():
        if word in message.live:
            start = len(message.text[:position].encode())
            yield facet.Main(
                index=facet.ByteSlice(byte_start=start, byte_end=start + len(word.encode())),
                features=[facet.Tag(tag=word[1:]) if word[0] == "#" else facet.Link(uri=word)],
            )


def _seen(record: Any) -> Seen:
    reply = getattr(record.value, "reply", None)
    return Seen(_id_of(record), _id_of(reply.parent) if reply else None, record.value.text or "")


CHANNEL = BlueskyChannel
