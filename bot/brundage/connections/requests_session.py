"""`requests`, with each exchange bounded in time and size."""

from typing import Any

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from brundage.connections import LARGEST_REPLY
from brundage.connections.deadline import DeadlinePassed, connect_timeout, deadline

_PIECE_BYTES = 2**16


class ReplyTooLarge(requests.RequestException):
    pass


class BoundedSession(requests.Session):
    """A request raises `requests.Timeout` unless all of its reply has come within `seconds`.

    `silence` is a shorter limit on each wait for the server, for replies that may be long.
    """

    def __init__(
        self, seconds: float, *, silence: float | None = None, largest: int = LARGEST_REPLY
    ) -> None:
        super().__init__()
        self._seconds, self._silence, self._largest = seconds, silence or seconds, largest
        self.hooks["response"].append(self._read_body)

    def request(self, method: str, url: str, **options: Any) -> requests.Response:  # type: ignore[override]
        options["timeout"] = connect_timeout(self._silence), self._silence
        try:
            with deadline(self._seconds):
                return super().request(method, url, **options)
        except DeadlinePassed as error:
            raise requests.ReadTimeout(str(error)) from error
        finally:
            # The next deadline would not cover this connection. And snac2 hangs up after each
            # answer without saying so, which would leave the next post's outcome unknown.
            self.close()

    def _read_body(self, reply: requests.Response, **_: Any) -> None:
        body = bytearray()
        with reply:
            for piece in reply.iter_content(_PIECE_BYTES):
                body += piece
                if len(body) > self._largest:
                    raise ReplyTooLarge(f"a reply of over {self._largest >> 20} MB")
        reply._content = bytes(body)


def retry_after(reply: requests.Response) -> float:
    """The seconds for which the server asks to be left alone, or 0."""
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
