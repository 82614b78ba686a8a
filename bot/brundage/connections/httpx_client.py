"""`httpx`, with each exchange bounded in time and size."""

import ssl
from functools import cache
from typing import TYPE_CHECKING, Any

import httpx

from brundage.connections import LARGEST_REPLY
from brundage.connections.deadline import DeadlinePassed, connect_timeout, deadline

if TYPE_CHECKING:
    from atproto_client.request import Request


class BoundedClient(httpx.Client):
    """A request raises `httpx.TimeoutException` unless all of its reply comes within `seconds`."""

    def __init__(self, seconds: float, **options: Any) -> None:
        super().__init__(
            timeout=httpx.Timeout(seconds, connect=connect_timeout(seconds)),
            # The next deadline would not cover a connection that was kept.
            limits=httpx.Limits(max_keepalive_connections=0),
            verify=_trust(),
            **options,
        )
        self._seconds = seconds
        self.event_hooks["response"].append(_read_body)

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        try:
            with deadline(self._seconds):
                return super().send(request, **options)
        except DeadlinePassed as error:
            raise httpx.ReadTimeout(str(error), request=request) from error


def _read_body(reply: httpx.Response) -> None:
    body = bytearray()
    for piece in reply.iter_bytes():
        body += piece
        if len(body) > LARGEST_REPLY:
            raise httpx.ReadError(f"a reply of over {LARGEST_REPLY >> 20} MB")
    reply._content = bytes(body)


def atproto_request(seconds: float) -> "Request":
    """What a Bluesky client sends its requests through."""
    from atproto_client.request import Request

    request = Request(verify=_trust())
    request.close()
    request._client = BoundedClient(seconds, follow_redirects=True)
    return request


@cache
def _trust() -> ssl.SSLContext:
    """Loading the certificates takes longer than posting a thread, so it is done once."""
    return httpx.create_ssl_context()
