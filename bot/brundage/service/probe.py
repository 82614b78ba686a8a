"""Asking the service on this machine how it is, for a container's health check."""

from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from brundage.config.service import ServiceSettings
from brundage.connections.deadline import deadline
from brundage.errors import BrundageError

_SECONDS = 15


def probe(settings: ServiceSettings) -> tuple[bool, str]:
    """Whether the service says that it works, and what it says."""
    host = urlsplit(settings.local_url).hostname or ""
    try:
        with (
            deadline(_SECONDS),
            closing(HTTPConnection(host, settings.port, timeout=_SECONDS)) as connection,
        ):
            connection.request("GET", "/healthz")
            reply = connection.getresponse()
            return reply.status == HTTPStatus.OK, reply.read().decode(errors="replace").strip()
    except (OSError, HTTPException) as error:
        raise BrundageError(
            f"No service answers on {host}, port {settings.port} ({error}). "
            "`brundage serve` starts one."
        ) from None
