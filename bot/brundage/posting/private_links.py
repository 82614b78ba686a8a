"""The signed links of a private feed: one to its reading page, and two thumbs for each paper.

They are made when a message is sent, from a key that no backup holds, and are never stored.
"""

import hmac
from dataclasses import dataclass, field

from brundage.domain import Paper
from brundage.logs import keep_secret

# No page of the public site starts like this, since a feed's name starts with a letter or digit.
PREFIX = "/-/"
READ, MORE, LESS = "read", "more", "less"
LABELS = {MORE: "More like this", LESS: "Less like this"}
_SIGNATURE_DIGITS = 32  # 128 bits, in hex, which no chat takes for markup.


def signature(key: bytes, feed: str, paper_id: str = "") -> str:
    """Without a paper, that of the reading page."""
    return hmac.new(key, f"{feed} {paper_id}".encode(), "sha256").hexdigest()[:_SIGNATURE_DIGITS]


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
        label = "Read all of the day’s papers"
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
                thumbs.append((label, self._link(f"{thumb}/{paper.id}", paper.id)))
        return thumbs

    def _link(self, page: str, paper_id: str = "") -> str:
        signed = signature(self.key, self.feed, paper_id)
        keep_secret([signed])  # A server that refuses a message may quote it.
        return f"{(self.url or '').rstrip('/')}{PREFIX}{self.feed}/{page}/{signed}"
