"""What HTTP answers mean for a post, alike on every network."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dateutil.parser import parse as parse_time

from brundage.posting.channels.base import (
    ChannelError,
    OutcomeUnknown,
    Paused,
    RateLimited,
    Rejected,
    TryLater,
    Unreadable,
)
from brundage.store.channels import LONGEST_WAIT

_RESET_HEADERS = ("x-rate-limit-reset", "x-ratelimit-reset", "ratelimit-reset", "retry-after")
_DAILY_LIMITS = ("x-user-limit-24hour", "x-app-limit-24hour")
_USUAL_WAIT = timedelta(minutes=1)


@dataclass(frozen=True)
class Failure:
    """A request that went wrong. `status` is None if no answer came."""

    words: str
    status: int | None = None
    headers: Mapping[str, str] | None = None
    connected: bool = True

    def __str__(self) -> str:
        words = self.words.strip().rstrip(".")
        if self.status is None:
            return f"{'no answer from' if self.connected else 'cannot reach'} the server ({words})"
        return f"the server answered {self.status} ({words})"

    def says(self, *phrases: str) -> bool:
        return any(phrase in self.words.lower() for phrase in phrases)

    @property
    def is_refusal(self) -> bool:
        """The server understood, and did nothing. A 408 or 409 does not say so much."""
        return (
            self.status is not None and 400 <= self.status < 500 and self.status not in (408, 409)
        )


def classify(failure: Failure, now: datetime, *, posting: bool, remedy: str) -> ChannelError:
    """`remedy` tells the operator what to do about refused credentials."""
    if failure.status == 429:
        return RateLimited(_reset_time(failure.headers or {}, now))
    if failure.status == 401 or (posting and failure.status == 403):
        return refused(failure, remedy)
    if not failure.is_refusal:
        return (OutcomeUnknown if posting and failure.connected else TryLater)(str(failure))
    if not posting:
        return Unreadable(f"the account cannot be read: {failure}")
    if failure.status in (404, 405, 410):
        return Paused(f"{failure}; check the channel's url")
    return Rejected(str(failure))


def refused(failure: Failure, remedy: str) -> Paused:
    return Paused(f"the credentials were refused: {failure}; {remedy}")


def _reset_time(headers: Mapping[str, str], now: datetime) -> datetime:
    latest = max(_reset_times(headers, now), default=now + _USUAL_WAIT)
    return min(latest, now + LONGEST_WAIT)


def _reset_times(headers: Mapping[str, str], now: datetime) -> Iterator[datetime]:
    used_up = [f"{name}-reset" for name in _DAILY_LIMITS if headers.get(f"{name}-remaining") == "0"]
    for name in (*_RESET_HEADERS, *used_up):
        value = headers.get(name, "")
        with suppress(ValueError, OverflowError, OSError):
            if not value.replace(".", "", 1).isdecimal():
                moment = parse_time(value)
                yield moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
            elif name == "retry-after":
                yield now + timedelta(seconds=float(value))
            else:
                yield datetime.fromtimestamp(float(value), UTC)
