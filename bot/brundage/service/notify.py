"""Messages to the operator: alerts through Apprise, and the heartbeat."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import SecretStr

from brundage.connections.deadline import Cutoff
from brundage.errors import ConfigError

if TYPE_CHECKING:
    from apprise import Apprise

log = logging.getLogger(__name__)

_ALERT_SECONDS = 20
_HEARTBEAT_SECONDS = 10


@dataclass(frozen=True)
class Recipient:
    """One alert URL. Neither `name` nor `key` gives away its token."""

    name: str
    key: str
    _apprise: "Apprise"

    def tell(self, title: str, body: str, *, good_news: bool) -> bool:
        from apprise import NotifyFormat, NotifyType

        kind = NotifyType.SUCCESS if good_news else NotifyType.FAILURE
        # Declared as text, so that it is escaped for services that read HTML.
        with Cutoff(_ALERT_SECONDS) as cutoff:
            sent = self._apprise.notify(body, title, kind, body_format=NotifyFormat.TEXT)
        taken = bool(sent) and not cutoff.passed
        if not taken:
            log.warning("The alert did not reach %s.", self.name)
        return taken


def recipients(urls: Sequence[SecretStr]) -> list[Recipient]:
    """Apprise is large, and is loaded only if there is a URL."""
    return [_recipient(number, url.get_secret_value()) for number, url in enumerate(urls, 1)]


def send_heartbeat(url: SecretStr) -> None:
    import requests

    from brundage.connections.requests_session import BoundedSession

    try:
        reply = BoundedSession(_HEARTBEAT_SECONDS).get(url.get_secret_value())
        if not reply.ok:
            log.warning("The heartbeat URL answered %d.", reply.status_code)
    except (requests.RequestException, ValueError) as error:
        # The error's own text quotes the URL's path, which is the token.
        log.warning("The heartbeat URL could not be reached (%s).", type(error).__name__)


def _recipient(number: int, url: str) -> Recipient:
    from brundage.connections.apprise_client import apprise_client

    name, apprise = f"URL {number} of alerts.urls", apprise_client()
    if not apprise.add([url]):
        raise ConfigError(
            f"Bad config: Apprise cannot use {name}. Write it as Apprise's manual does, "
            "such as ntfys://host/topic or mailtos://user:password@host."
        )
    # Short enough to tell a few URLs apart and to be no use for guessing one.
    return Recipient(name, f"{number}-{hashlib.sha256(url.encode()).hexdigest()[:2]}", apprise)
