"""X, through API v2. Every request is paid for from the budget before it is made."""

import html
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import requests
import tweepy

from brundage.config.channels import XSettings
from brundage.connections import MALFORMED
from brundage.domain import Image
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Duplicate,
    Outgoing,
    ParentGone,
    Paused,
    Rejected,
    RepliesRefused,
    Resources,
    Unreadable,
)
from brundage.posting.channels.http import Failure, classify
from brundage.posting.channels.session import Session
from brundage.posting.channels.x_session import XSession
from brundage.posting.disarm import BREAK, disarm
from brundage.posting.format import Format
from brundage.posting.recognise import Seen
from brundage.text.lengths import LINK, X_LIMIT, x_length

log = logging.getLogger(__name__)

_REMEDY = "give the app read and write permission, make new tokens and set them in the config"
_NO_REPLIES = 'set layout = "separate" for this channel to post without replies'
_ACCOUNT_TROUBLE = ("oauth1", "permission", "enrolled", "project", "suspended", "locked", "auth")
# The smallest page that X allows is enough for most look-ups, and each post read is paid for.
_FIRST_PAGE, _LATER_PAGES = 5, 20
_LONGEST_ALT_TEXT = 1000
# X links any word.tld, such as cs.AI, and learns new endings: so every such dot is broken.
_LINK_OR_DOMAIN_DOT = re.compile(
    rf"({LINK.pattern})|(?<=\S)\.(?=[a-z]{{2}}|[a-z]?[^\x00-\x7f\u2000-\u206f])", LINK.flags
)


def x_client(settings: XSettings) -> tweepy.Client:
    """A client with a timeout, at the configured address."""
    client = tweepy.Client(
        consumer_key=settings.api_key.get_secret_value(),
        consumer_secret=settings.api_secret.get_secret_value(),
        access_token=settings.access_token.get_secret_value(),
        access_token_secret=settings.access_token_secret.get_secret_value(),
    )
    client.session = XSession(settings.url, settings.timeout)
    return client


class XChannel(Channel):
    def __init__(self, settings: XSettings, resources: Resources) -> None:
        self.settings, self.clock = settings, resources.clock
        self.logins = resources.logins(settings.url, settings.access_token)
        self.budget = resources.budget(settings.monthly_cap)
        self.api = x_client(settings)
        self.api.return_type = dict
        self.session: Session = self.api.session

    def check(self) -> str:
        account = self._me()
        if self.session.last_header("x-access-level") == "read":
            raise Paused(f"the token may only read; {_REMEDY}")
        return f"@{account.get('username')}"

    def format(self) -> Format:
        return Format(
            lambda text: x_length(text) <= X_LIMIT,
            disarm,
            _break_domains,
            links=self.settings.links,
            threaded=self.settings.layout == "thread",
        )

    def send(self, post: Outgoing) -> str:
        media_id = post.image and self._upload(post.image)
        price = post_price(self.settings, post.message.text)
        with self._requesting(price, posting=True, replying=post.parent_id is not None):
            answer = self.api.create_tweet(
                text=post.message.text,
                in_reply_to_tweet_id=post.parent_id,
                media_ids=[media_id] if media_id else None,
            )
            return str(answer["data"]["id"])

    def history(self, since: datetime, after_id: str | None) -> Iterator[Seen]:
        user_id = self._user_id()
        size, token = _FIRST_PAGE, None
        while True:
            with self._requesting(size * self.settings.read_price):
                tweets, token = self._page(user_id, after_id, size, token)
                self.budget.refund((size - len(tweets)) * self.settings.read_price)
                posts = [_seen(tweet) for tweet in tweets]
                for post in posts:
                    if post.id == after_id:
                        return
                    yield post
                if not token or any(post.at and post.at < since for post in posts):
                    return
            size = _LATER_PAGES

    def is_unused(self) -> bool:
        with suppress(ChannelError):
            return bool(self._me().get("public_metrics", {}).get("tweet_count") == 0)
        return False

    def account_for(self, posts: Sequence[Seen]) -> None:
        for post in posts:
            if post.at:
                self.budget.record(post_price(self.settings, post.text), post.at)

    def _user_id(self) -> str:
        try:
            return str(self.logins.load().get("id") or self._me()["id"])
        except Unreadable:
            # An OAuth 1.0a token starts with its user's id.
            if (user_id := self.api.access_token.partition("-")[0]).isdecimal():
                return str(user_id)
            raise

    def _me(self) -> Any:
        with self._requesting(self.settings.user_read_price):
            account = self.api.get_me(user_fields=["public_metrics"])["data"]
            self.logins.save({"id": str(account["id"])})
        return account

    def _page(
        self, user_id: str, after_id: str | None, size: int, token: str | None
    ) -> tuple[list[Any], str | None]:
        page = self.api.get_users_tweets(
            user_id,
            user_auth=True,
            max_results=size,
            since_id=after_id,
            pagination_token=token,
            tweet_fields=["created_at", "entities", "referenced_tweets"],
        )
        if "data" not in page and (page.get("errors") or "meta" not in page):
            self.budget.refund(size * self.settings.read_price)
            raise Unreadable("the account cannot be read: X answered with errors and no posts")
        return page.get("data") or [], page.get("meta", {}).get("next_token")

    def _upload(self, image: Image) -> str | None:
        keys = self.api.consumer_key, self.api.consumer_secret
        token = self.api.access_token, self.api.access_token_secret
        try:
            with self._requesting(self.settings.alt_text_price):
                # tweepy has no call for the v2 upload.
                answer = self.session.request(
                    "POST",
                    f"{self.session.url}/2/media/upload",
                    files={"media": ("chart.png", image.png, "image/png")},
                    data={"media_category": "tweet_image"},
                    auth=tweepy.OAuth1UserHandler(*keys, *token).apply_auth(),
                )
                answer.raise_for_status()
                media_id = str(answer.json()["data"]["id"])
                metadata = {"alt_text": {"text": image.alt_text[:_LONGEST_ALT_TEXT]}}
                body = {"id": media_id, "metadata": metadata}
                self.api.request("POST", "/2/media/metadata", json=body, user_auth=True)
        except Unreadable as error:
            log.warning("Posting without the chart: %s.", self.session.failure(error))
            return None
        return media_id

    @contextmanager
    def _requesting(
        self, price: float, posting: bool = False, replying: bool = False
    ) -> Iterator[None]:
        self.budget.charge(price)
        try:
            yield
        except (tweepy.TweepyException, requests.RequestException, *MALFORMED) as error:
            failure = self.session.failure(error)
            failed_read = not posting and (failure.status or 0) >= 500
            if failure.is_refusal or failed_read or not failure.connected:
                self.budget.refund(price)
            raise self._explain(failure, posting, replying) from None

    def _explain(self, failure: Failure, posting: bool, replying: bool) -> ChannelError:
        if failure.status == 402:
            return Paused(
                f"the X balance is empty: {failure}; buy credits in the developer console"
            )
        if failure.says("spendcap", "spend cap"):
            return Paused(
                f"the account's spending cap at X is reached: {failure}; raise it in the "
                "developer console, or wait for the next billing cycle"
            )
        if posting and failure.status == 403:
            if failure.says("duplicate"):
                return Duplicate("X says that it has this text already")
            if replying and failure.says("deleted"):
                return ParentGone(str(failure))
            if replying and failure.says("reply", "replies", "conversation"):
                return RepliesRefused(f"X refuses replies: {failure}; {_NO_REPLIES}")
            if not failure.says(*_ACCOUNT_TROUBLE):
                hint = f"; if X refuses every reply, {_NO_REPLIES}" if replying else ""
                return Rejected(f"{failure}{hint}")
        return classify(failure, self.clock.now(), posting=posting, remedy=_REMEDY)


def post_price(settings: XSettings, text: str) -> float:
    return settings.link_post_price if LINK.search(text) else settings.post_price


def _break_domains(text: str) -> str:
    return _LINK_OR_DOMAIN_DOT.sub(lambda match: match[1] or f".{BREAK}", text)


def _seen(tweet: Any) -> Seen:
    whole = tweet.get("note_tweet") or tweet
    text = html.unescape(whole["text"])
    for link in whole.get("entities", {}).get("urls", []):
        text = text.replace(link["url"], link.get("expanded_url") or "")
    references = {each["type"]: str(each["id"]) for each in tweet.get("referenced_tweets") or []}
    own_words = "" if "retweeted" in references else text
    at = datetime.fromisoformat(tweet["created_at"]) if "created_at" in tweet else None
    return Seen(str(tweet["id"]), references.get("replied_to"), own_words, at)


CHANNEL = XChannel
