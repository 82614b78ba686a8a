"""What a kind of account provides, and how it may fail."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Protocol

from brundage.domain import Pick, Reference
from brundage.errors import BrundageError
from brundage.logs import redact
from brundage.text.cleaning import one_line

Cursor = Mapping[str, Any]

_USUAL_PAUSE, LONGEST_PAUSE = timedelta(minutes=15), timedelta(days=1)


class SyncError(BrundageError):
    """One account cannot be read now. Its text is safe to store and show."""

    def __init__(self, cause: str) -> None:
        super().__init__(one_line(redact(cause))[:300].rstrip(".") + ".")


class Gone(SyncError):
    def __init__(self) -> None:
        super().__init__("it was deleted, renamed or suspended, or is misspelt in the config")


class Unreachable(SyncError):
    def __init__(self, error: Exception) -> None:
        # The error's own text quotes the address, which may hold a private feed's key.
        super().__init__(f"the server cannot be reached ({type(error).__name__})")


class RateLimited(SyncError):
    """`reset` is when the server says that its limit ends, in seconds since the epoch."""

    def __init__(self, now: datetime, reset: float | None = None) -> None:
        wait = reset - now.timestamp() if reset else 0
        pause = timedelta(seconds=min(wait, LONGEST_PAUSE.total_seconds())) if wait > 0 else None
        self.until = (now + (pause or _USUAL_PAUSE)).astimezone(UTC)
        super().__init__(f"rate limited until {self.until:%Y-%m-%d %H:%M} UTC")


@dataclass(frozen=True)
class Page:
    """Picks, and the cursor (any JSON object) from which to go on once they are stored.

    `library` is all that a Zotero library holds: what it held before and lacks now was removed.
    """

    picks: list[Pick]
    cursor: Cursor
    latest_votes: Mapping[str, int] = field(default_factory=dict)
    library: list[Reference] | None = None


class Account(Protocol):
    def pages(self, cursor: Cursor) -> Iterator[Page]:
        """What came after `cursor`, which is empty the first time. Raises only `SyncError`."""


class OwnAccounts:
    """The addresses of the bot's profiles. A model must not learn from its own picks."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self._roots = [_bare(address) for address in addresses]

    def contains(self, address: str) -> bool:
        """Whether this is one of them, or lies under one, as a post or a feed does."""
        bare = _bare(address).removesuffix(".rss").removesuffix(".atom")
        return any(f"{bare}/".startswith(f"{root}/") for root in self._roots)

    def refuse_if_own(self, address: str) -> None:
        if self.contains(address):
            raise OwnPosts


class OwnPosts(SyncError):
    def __init__(self) -> None:
        super().__init__(
            "these are the bot's own posts, which are never labels. Take it out of the config"
        )


def bluesky_profile(handle: str) -> str:
    return f"https://bsky.app/profile/{handle}"


def _bare(address: str) -> str:
    return address.lower().partition("://")[2].partition("?")[0].rstrip("/")
