"""An incoming webhook, whose URL is its only credential."""

from typing import Any
from urllib.parse import urlsplit

import requests

from brundage.clock import Clock
from brundage.config.channels import WebhookSettings
from brundage.logs import keep_secret
from brundage.posting.channels.base import ChannelError, Paused
from brundage.posting.channels.http import Failure, classify
from brundage.posting.channels.session import Session, seconds_to_wait

_REMEDY = "make a new webhook, and set it as the channel's url"
_GONE = (401, 403, 404, 410)
_LONGEST_ERROR = 300
_SHORTEST_TOKEN = 8


class Webhook:
    def __init__(self, settings: WebhookSettings, clock: Clock) -> None:
        self._url, self._clock = settings.url.get_secret_value(), clock
        self._session = Session(self._url, settings.timeout)
        # Servers and libraries quote the path, or the token at its end, without the rest.
        path = urlsplit(self._url).path.rstrip("/")
        keep_secret(
            each for each in (path, path.rpartition("/")[2]) if len(each) >= _SHORTEST_TOKEN
        )

    def request(self, method: str, **options: Any) -> requests.Response:
        """Any answer is returned. Pass one that is no success to `explain`."""
        try:
            return self._session.request(method, self._url, allow_redirects=False, **options)
        except requests.RequestException as error:
            failure = self._session.failure(error)
            raise classify(failure, self._clock.now(), posting=True, remedy=_REMEDY) from None

    def explain(self, reply: requests.Response) -> ChannelError:
        is_page = reply.text.lstrip().startswith("<")
        words = reply.text[:_LONGEST_ERROR] if reply.text and not is_page else str(reply.reason)
        failure = Failure(words, reply.status_code, {"retry-after": seconds_to_wait(reply)})
        if reply.is_redirect or reply.status_code in _GONE:
            return Paused(f"the webhook does not work: {failure}; {_REMEDY}")
        return classify(failure, self._clock.now(), posting=True, remedy=_REMEDY)
