"""One GET, bounded in time and size."""

from collections.abc import Mapping
from datetime import datetime

import requests

from brundage.connections import LARGEST_REPLY
from brundage.connections.requests_session import (
    BoundedSession,
    ReplyTooLarge,
    retry_after,
)
from brundage.picks.accounts.base import Gone, RateLimited, SyncError, Unreachable

_TIMEOUTS_PER_REPLY = 3


class BadRequest(SyncError):
    pass


def download(url: str, query: Mapping[str, str], timeout: float, now: datetime) -> bytes:
    session = BoundedSession(timeout * _TIMEOUTS_PER_REPLY, silence=timeout)
    try:
        reply = session.get(url, params=query, headers={"User-Agent": "brundage"})
    except ReplyTooLarge:
        raise SyncError(f"its reply is over the limit of {LARGEST_REPLY >> 20} MB") from None
    except requests.Timeout:
        raise SyncError(f"no answer in {timeout:g} s") from None
    except (requests.RequestException, ValueError) as error:
        raise Unreachable(error) from None
    _check_status(reply, now)
    return reply.content


def _check_status(reply: requests.Response, now: datetime) -> None:
    status = reply.status_code
    if status == 429:
        raise RateLimited(now, now.timestamp() + retry_after(reply))
    if status in (404, 410):
        raise Gone
    if status != 200:
        raise (BadRequest if status == 400 else SyncError)(f"the server answered HTTP {status}")
