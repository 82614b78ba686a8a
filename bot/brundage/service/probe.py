"""Asking the service on this machine how it is, for a container's health check."""

from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from brundage.config.service import ServiceSettings
from brundage.connections.deadline import deadline
from brundage.errors import BrundageError

_SECONDS = 15
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def probe(settings: ServiceSettings) -> tuple[bool, str]:
    """Whether the service says that it works, and what it says."""
    host = _LOOPBACK_OF.get(settings.host, settings.host)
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
