"""The `requests` session of tweepy, Mastodon.py and webhooks, and what its failures mean."""

import ssl
from contextlib import suppress
from typing import Any

import requests
from urllib3.exceptions import ConnectTimeoutError

from brundage.connections import MALFORMED
from brundage.connections.requests_session import BoundedSession
from brundage.posting.channels.http import Failure

_TWEEPYS_HOST = "https://api.twitter.com"


class Session(BoundedSession):
    """Adds the configured address, and keeps what the libraries' errors leave out."""

    def __init__(self, url: str, timeout: float) -> None:
        super().__init__(timeout)
        self.url = url.rstrip("/")
        self._last: requests.Response | requests.RequestException | None = None

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        # Rewritten here and not in an adapter, because OAuth 1.0a signs the address.
        if url.startswith(_TWEEPYS_HOST):
            url = self.url + url.removeprefix(_TWEEPYS_HOST)
        try:
            self._last = response = super().request(method, url, **options)
        except requests.RequestException as error:
            self._last = error
            raise
        return response

    def last_header(self, name: str) -> str | None:
        return self._last.headers.get(name) if isinstance(self._last, requests.Response) else None

    def failure(self, error: Exception) -> Failure:
        """Why the last request led to this error."""
        if isinstance(self._last, requests.Response):
            words = "an answer that makes no sense" if self._last.ok else _words(self._last)
            return Failure(words, self._last.status_code, self._last.headers)
        return failure_of(self._last or error)


def failure_of(error: BaseException) -> Failure:
    """Of a request that got no answer."""
    if isinstance(error, requests.ReadTimeout):
        return Failure("timed out")
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    # urllib3 counts a refused connection and an unknown host as kinds of ConnectTimeoutError.
    unsent = (ConnectTimeoutError, ssl.SSLCertVerificationError)
    connected = not any(isinstance(cause, unsent) for cause in causes)
    return Failure(str(causes[-1]), connected=connected)


def seconds_to_wait(reply: requests.Response) -> str:
    """A chat's Retry-After. Discord has it in the body too, and Telegram only there."""
    with suppress(*MALFORMED, requests.RequestException):
        if "Retry-After" not in reply.headers:
            body = reply.json()
            return str(body.get("parameters", body)["retry_after"])
    return reply.headers.get("Retry-After", "")


def _words(response: requests.Response) -> str:
    try:
        body = response.json()
        details = [body.get(key) for key in ("title", "detail", "error", "reason")]
        details += [each.get("message") or each.get("detail") for each in body.get("errors", [])]
    except MALFORMED:
        details = []
    return ": ".join(dict.fromkeys(str(each) for each in details if each)) or str(response.reason)
