"""One GET, bounded in time and size."""

import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from brundage.picks.accounts.base import Gone, RateLimited, SyncError, Unreachable

LARGEST_REPLY = 16 * 2**20
_TIMEOUTS_PER_REPLY = 3


class BadRequest(SyncError):
    pass


def download(url: str, query: Mapping[str, str], timeout: float, now: datetime) -> bytes:
    deadline, body = time.monotonic() + timeout * _TIMEOUTS_PER_REPLY, bytearray()
    headers = {"User-Agent": "brundage"}
    try:
        with requests.get(url, query, headers=headers, timeout=timeout, stream=True) as reply:
            _check_status(reply, now)
            while piece := reply.raw.read1(2**16, decode_content=True):
                body += piece
                if len(body) > LARGEST_REPLY:
                    raise SyncError(f"its reply is over the limit of {LARGEST_REPLY >> 20} MB")
                if time.monotonic() > deadline:
                    raise requests.Timeout
    except requests.Timeout:
        raise SyncError(f"no answer in {timeout:g} s") from None
    except (requests.RequestException, HTTPError, ValueError) as error:
        raise Unreachable(error) from None
    return bytes(body)


def _check_status(reply: requests.Response, now: datetime) -> None:
    status = reply.status_code
    if status == 429:
        wait = 0.0
        with suppress(InvalidHeader):
            wait = Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
        raise RateLimited(now, now.timestamp() + wait)
    if status in (404, 410):
        raise Gone
    if status != 200:
        raise (BadRequest if status == 400 else SyncError)(f"the server answered HTTP {status}")
