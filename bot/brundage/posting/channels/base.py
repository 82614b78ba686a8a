"""What a network's module provides, and the ways in which it may fail."""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol, TextIO

from pydantic import SecretStr

from brundage.clock import Clock
from brundage.domain import Image
from brundage.errors import BrundageError
from brundage.logs import redact
from brundage.posting.format import Format
from brundage.posting.messages import Message
from brundage.posting.private_links import PrivateLinks
from brundage.posting.recognise import Seen
from brundage.text.cleaning import one_line

_LONGEST_CAUSE = 500


class ChannelError(BrundageError):
    """Failures are named by what happens next. Their text is safe to store and show."""

    def __init__(self, cause: str) -> None:
        super().__init__(redact(one_line(redact(cause)))[:_LONGEST_CAUSE])


class TryLater(ChannelError):
    """Nothing was posted. The next pass tries again."""


class RateLimited(TryLater):
    def __init__(self, until: datetime) -> None:
        super().__init__(f"rate limited until {until:%Y-%m-%d %H:%M:%S} UTC")
        self.until = until


class Paused(TryLater):
    """Nothing can be posted until the operator has mended something."""


class ThreadWaits(TryLater):
    """This thread cannot go on now, but later ones may."""


class RepliesRefused(ThreadWaits, Paused):
    """Only posts that reply to nothing can go out."""


class Rejected(ChannelError):
    """The server will never take this post."""


class ParentGone(Rejected):
    """The post that it replies to was deleted."""


class OutcomeUnknown(ChannelError):
    """The post may be public."""


class Duplicate(OutcomeUnknown):
    """The server says that the account has a post with this text."""


class Unreadable(ChannelError):
    """The channel will not show what it has."""


@dataclass(frozen=True)
class Outgoing:
    """`key` is the same in every attempt that may have arrived. Ids are the channel's own.

    A channel with several addresses leaves out those in `reached`, and calls `note_reached` with
    each further group as soon as that has the post. It gives `note_refused` those that are refused
    for good. All go by `identity.fingerprint`.
    """

    message: Message
    key: str
    image: Image | None = None
    parent_id: str | None = None
    root_id: str | None = None
    private_links: PrivateLinks | None = None
    reached: frozenset[str] = frozenset()
    note_reached: Callable[[Iterable[str]], None] = lambda _: None
    note_refused: Callable[[Iterable[str]], None] = lambda _: None


class Kept(Protocol):
    """What a channel keeps between runs."""

    def load(self) -> dict[str, Any]: ...

    def save(self, value: dict[str, Any]) -> None: ...


class Budget(Protocol):
    def charge(self, dollars: float) -> None:
        """Book the most that a request can cost, before making it. Past the cap: `Paused`."""

    def refund(self, dollars: float) -> None: ...

    def record(self, dollars: float, at: datetime) -> None:
        """Book what was spent already, whatever the cap."""


class Resources(Protocol):
    """What the application lends a channel."""

    @property
    def clock(self) -> Clock: ...

    @property
    def console(self) -> TextIO: ...

    def logins(self, account: str, secret: SecretStr) -> Kept:
        """For tokens: in no backup, and forgotten when the secret changes."""

    def notes(self, address: str) -> Kept:
        """For what holds for an account whatever its credentials. Backups have it."""

    def budget(self, monthly_cap: float) -> Budget: ...


class Channel(ABC):
    """Made from its settings and `Resources`, which reaches no server.

    Each method raises only `ChannelError`s.
    """

    # Whether `history` can ever work.
    keeps_history = True
    # Whether `find` answers by the key alone. Otherwise the history is searched.
    finds_by_key = False
    # Whether a rate limit usually ends within seconds, and so is worth waiting for in the pass.
    has_brief_rate_limits = False

    @abstractmethod
    def check(self) -> str:
        """Try the credentials without posting, and say whose they are."""

    @abstractmethod
    def format(self) -> Format:
        """What the channel takes, as far as is known without asking its server."""

    def connect(self) -> Format:
        """Get ready to send, and say what the server takes."""
        return self.format()

    @abstractmethod
    def send(self, post: Outgoing) -> str:
        """Make one attempt, and return the new post's id."""

    def divide(self, whole: Message, links: PrivateLinks | None) -> list[list[str]]:
        """For a chat: the labels of the edition's parts in each of its messages."""
        return []

    def history(self, since: datetime, after_id: str | None) -> Iterator[Seen]:
        """The account's posts, newest first, back to a time or to a post, whichever comes first."""
        raise Unreadable("this channel cannot be read back")

    def is_unused(self) -> bool:
        """Whether the account is known to have no posts, though its history cannot be read."""
        return False

    def account_for(self, posts: Sequence[Seen]) -> None:  # noqa: B027
        """Book the cost of posts that went out from a database that is lost."""

    def find(self, key: str) -> str | None:
        """The id of the post that was sent with this key."""
        return None

    def new_key(self, now: datetime) -> str:
        return uuid.uuid4().hex

    def close(self) -> None:  # noqa: B027
        """Let go of any connection."""
