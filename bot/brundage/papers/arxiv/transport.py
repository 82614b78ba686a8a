"""Requests to arXiv: one at a time, each with a timeout, and a bounded back-off."""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from lxml import etree
from requests.exceptions import ChunkedEncodingError, ContentDecodingError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from brundage.clock import Clock
from brundage.config.arxiv import ArxivSettings
from brundage.connections.requests_session import BoundedSession, ReplyTooLarge, retry_after
from brundage.errors import ArxivError, ArxivGarbled, ArxivRefused, ArxivUnreachable

log = logging.getLogger(__name__)

T = TypeVar("T")

# A full OAI-PMH page of 2,500 records is about 8 MB.
LARGEST_REPLY = 64 * 2**20
LONGEST_WAIT = 120
_TIMEOUTS_PER_REPLY = 5


class RequestRejected(ArxivGarbled):
    """arXiv understood the request and will never accept it, so it is not tried again."""


class Transport:
    """`lock` is held around each request; it keeps the pace across all workers."""

    def __init__(
        self,
        settings: ArxivSettings,
        clock: Clock,
        lock: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.settings = settings
        self._clock = clock
        self._lock = lock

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
        session = BoundedSession(
            timeout * _TIMEOUTS_PER_REPLY, silence=timeout, largest=LARGEST_REPLY
        )
        try:
            with self._lock():
                reply = session.get(url, params=query, headers=headers)
        except ReplyTooLarge as error:
            raise RequestRejected(f"arXiv sent {error}.") from None
        except (ChunkedEncodingError, ContentDecodingError) as error:
            raise ArxivGarbled(f"arXiv's reply was cut off: {_root_cause(error)}.") from None
        except requests.RequestException as error:
            cause = "it did not answer in time" if isinstance(error, requests.Timeout) else None
            raise ArxivUnreachable(
                f"arXiv could not be reached at {host}: {cause or _root_cause(error)}."
            ) from None
        _check_status(reply, host)
        return reply.content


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
        wait = retry_after(reply)
        asked = f", and asks for a pause of {wait:.0f} s" if wait else ""
        raise ArxivRefused(f"arXiv refused the request (HTTP {status}){asked}.", wait or None)
    if status != 200:
        failure = ArxivGarbled if status >= 500 else RequestRejected
        raise failure(f"arXiv sent something other than papers: HTTP {status} from {host}.")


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
