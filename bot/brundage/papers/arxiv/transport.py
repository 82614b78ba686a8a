"""Requests to arXiv: one at a time, each with a timeout, and a bounded back-off."""

import logging
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from lxml import etree
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from brundage.clock import Clock
from brundage.config.arxiv import ArxivSettings
from brundage.errors import ArxivError, ArxivGarbled, ArxivRefused, ArxivUnreachable

log = logging.getLogger(__name__)

T = TypeVar("T")

# A full OAI-PMH page of 2,500 records is about 8 MB.
LARGEST_REPLY = 64 * 2**20
LONGEST_WAIT = 120
_CONNECT_SECONDS = 10
_TIMEOUTS_PER_REPLY = 5


class RequestRejected(ArxivGarbled):
    """arXiv understood the request and will never accept it, so it is not tried again."""


class Transport:
    """`turn` is entered around each request; it keeps the pace across all workers."""

    def __init__(
        self,
        settings: ArxivSettings,
        clock: Clock,
        turn: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.settings = settings
        self._clock = clock
        self._turn = turn

    def get(self, url: str, query: Mapping[str, str], parse: Callable[[bytes], T]) -> T:
        """`parse` raises ArxivGarbled for a reply that is worth asking for again."""
        retrying = Retrying(
            retry=retry_if_exception(_worth_retrying),
            stop=stop_after_attempt(self.settings.retries + 1),
            wait=self._back_off,
            sleep=self._clock.sleep,
            before_sleep=_log_retry,
            reraise=True,
        )
        return retrying(lambda: parse(self._fetch(url, query)))

    def _back_off(self, state: RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None) or 0
        doubled = self.settings.request_interval * 2.0**state.attempt_number
        return min(max(asked, doubled), LONGEST_WAIT)

    def _fetch(self, url: str, query: Mapping[str, str]) -> bytes:
        host, timeout = urlsplit(url).hostname, self.settings.timeout
        headers = {
            "User-Agent": f"brundage/{version('brundage')}",
            # Without it, arXiv answers 406 more often.
            "Accept": "application/xml, application/atom+xml, text/xml",
        }
        timeouts = min(_CONNECT_SECONDS, timeout), timeout
        try:
            with (
                self._turn(),
                requests.get(url, query, headers=headers, timeout=timeouts, stream=True) as reply,
            ):
                _check_status(reply, host)
                return _body(reply, time.monotonic() + timeout * _TIMEOUTS_PER_REPLY)
        except requests.RequestException as error:
            cause = "it did not answer in time" if isinstance(error, requests.Timeout) else None
            raise ArxivUnreachable(
                f"arXiv could not be reached at {host}: {cause or _root_cause(error)}."
            ) from None
        except HTTPError as error:
            raise ArxivGarbled(f"arXiv's reply was cut off: {_root_cause(error)}.") from None


def parse_xml(content: bytes, root_tag: str) -> etree._Element:
    """The whole document, or ArxivGarbled with what came instead."""
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        root = None
    if root is not None and root.tag == root_tag:
        return root
    start = content[:2000].strip().lower()
    if start.startswith(b"rate exceeded"):
        raise ArxivRefused("arXiv refused the request: rate exceeded.")
    if not start:
        came = "an empty reply"
    elif b"<html" in start or b"<!doctype html" in start:
        came = "an HTML page"
    elif root is None and start.startswith(b"<"):
        came = "cut-off or broken XML"
    else:
        came = "another kind of document"
    raise ArxivGarbled(f"arXiv sent something other than papers: {came}.")


def _check_status(reply: requests.Response, host: str | None) -> None:
    status = reply.status_code
    if status in (403, 406, 429, 503):
        try:
            wait = Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
        except InvalidHeader:
            wait = 0
        asked = f", and asks for a pause of {wait:.0f} s" if wait else ""
        raise ArxivRefused(f"arXiv refused the request (HTTP {status}){asked}.", wait or None)
    if status != 200:
        failure = ArxivGarbled if status >= 500 else RequestRejected
        raise failure(f"arXiv sent something other than papers: HTTP {status} from {host}.")


def _body(reply: requests.Response, deadline: float) -> bytes:
    body = bytearray()
    # `read1` returns what has come so far, so a trickling reply cannot outlast the deadline.
    while piece := reply.raw.read1(2**16, decode_content=True):
        body += piece
        if len(body) > LARGEST_REPLY:
            raise RequestRejected(f"arXiv sent a reply of over {LARGEST_REPLY // 2**20} MB.")
        if time.monotonic() > deadline:
            raise requests.Timeout
    return bytes(body)


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _worth_retrying(error: BaseException) -> bool:
    if isinstance(error, ArxivRefused):
        return (error.retry_after or 0) <= LONGEST_WAIT
    return isinstance(error, ArxivError) and not isinstance(error, RequestRejected)


def _log_retry(state: RetryCallState) -> None:
    error = state.outcome and state.outcome.exception()
    log.info("%s Trying again in %.0f s.", error, state.upcoming_sleep)
