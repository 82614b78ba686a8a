"""The signed links of a private feed: one to its reading page, and two thumbs for each paper.

They are made when a message is sent, from a key that no backup holds, and are never stored.
"""

import hmac
from dataclasses import dataclass, field

from brundage.config.audience import is_private
from brundage.config.channels import ConsoleSettings
from brundage.context import Context
from brundage.domain import DailyEdition, Edition, Paper
from brundage.logs import keep_secret
from brundage.store.reading import ensure_link_key

# No page of the public site starts like this, since a feed's name starts with a letter or digit.
PREFIX = "/-/"
READ, MORE, LESS = "read", "more", "less"
LABELS = {MORE: "More like this", LESS: "Less like this"}
_SIGNATURE_DIGITS = 32  # 128 bits, in hex, which no chat takes for markup.


def signature(key: bytes, feed: str, page: str) -> str:
    """`page` is all that the link has between the feed and the signature."""
    return hmac.new(key, f"{feed}/{page}".encode(), "sha256").hexdigest()[:_SIGNATURE_DIGITS]


@dataclass(frozen=True)
class PrivateLinks:
    """Without the service's `url`, each link is a command to type instead."""

    feed: str
    url: str | None = None
    key: bytes = field(default=b"", repr=False)

    @property
    def are_commands(self) -> bool:
        return self.url is None

    def reading(self) -> tuple[str, str]:
        """The label and the link of the reading page."""
        label = "Your reading page, with all the other papers"
        if self.are_commands:
            return label, f"brundage read {self.feed}"
        return label, self._link(READ)

    def thumbs(self, paper: Paper) -> list[tuple[str, str]]:
        """The label and the link of each thumb."""
        thumbs = []
        for thumb, label in LABELS.items():
            if self.are_commands:
                thumbs.append((label, f"brundage thumb {self.feed} {thumb} {paper.id}"))
            else:
                thumbs.append((label, self._link(f"{thumb}/{paper.id}")))
        return thumbs

    def _link(self, page: str) -> str:
        signed = signature(self.key, self.feed, page)
        keep_secret([signed])  # A server that refuses a message may quote it.
        return f"{(self.url or '').rstrip('/')}{PREFIX}{self.feed}/{page}/{signed}"


def links_for(context: Context, edition: Edition, channel_name: str) -> PrivateLinks | None:
    """None unless the message is private. The console is not: a service's output is its log."""
    settings, feed = context.settings, edition.feed
    channel = settings.all_channels[channel_name]
    if channel.is_public or isinstance(channel, ConsoleSettings):
        return None
    if not (isinstance(edition, DailyEdition) and feed in settings.feeds):
        return None
    wanted = settings.feeds[feed].thumbs
    if not (is_private(settings, feed) if wanted is None else wanted):
        return None
    if not settings.service.url:
        return PrivateLinks(feed)
    with context.db.write() as tx:
        return PrivateLinks(feed, settings.service.url, ensure_link_key(tx, feed))
