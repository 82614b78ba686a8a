"""What the port answers: `/healthz`, `/metrics` the site, and feeds' private pages."""

import logging
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from waitress.server import create_server
from werkzeug.exceptions import MethodNotAllowed, NotFound, ServiceUnavailable
from werkzeug.security import safe_join
from werkzeug.utils import append_slash_redirect, send_from_directory
from werkzeug.wrappers import Request, Response

from brundage.errors import BrundageError
from brundage.posting.private_links import PREFIX
from brundage.service.metrics import CONTENT_TYPE, metrics
from brundage.service.status.report import Report

if TYPE_CHECKING:
    from wsgiref.types import WSGIApplication

_METHODS = ("GET", "HEAD")
_MAX_REQUEST_BYTES = 16 << 10
_IDLE_SECONDS = 30


def application(
    report: Callable[[], Report],
    site: Callable[[], Path | None],
    private: Callable[[Request], Response],
) -> "WSGIApplication":
    """`site` gives None until the site has been written under the present settings."""

    @Request.application
    def answer(request: Request) -> Response:
        if request.path.startswith(PREFIX):
            return private(request)
        if request.method not in _METHODS:
            raise MethodNotAllowed(_METHODS)
        if request.path == "/healthz":
            response = _health(report())
        elif request.path == "/metrics":
            response = Response(metrics(report()), content_type=CONTENT_TYPE)
        else:
            response = _page(request, site())
        response.headers["Cache-Control"] = "no-cache"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return answer


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise BrundageError(
            f"Cannot listen on {host}, port {port}: {cause}. Set service.host or service.port."
        ) from None


def answer_in_background(listener: socket.socket, app: "WSGIApplication") -> None:
    logging.getLogger("waitress.queue").disabled = True  # It warns of every request that waits.
    server = create_server(
        app,
        sockets=[listener],
        ident="brundage",
        max_request_header_size=_MAX_REQUEST_BYTES,
        max_request_body_size=_MAX_REQUEST_BYTES,
        channel_timeout=_IDLE_SECONDS,
        connection_limit=400,
        asyncore_use_poll=True,
    )
    threading.Thread(target=server.run, name="web", daemon=True).start()


def _health(report: Report) -> Response:
    body = f"{report.as_json()}\n"
    return Response(body, 200 if report.working else 503, mimetype="application/json")


def _page(request: Request, folder: Path | None) -> Response:
    if folder is None:
        raise ServiceUnavailable("The site is being written.", retry_after=5)
    path = request.path.lstrip("/") + ("index.html" if request.path.endswith("/") else "")
    file = safe_join(str(folder), path)
    # Dot files are the site writer's lock and unfinished pages.
    if file is None or "/." in request.path:
        raise NotFound
    try:
        if Path(file).is_dir():
            return append_slash_redirect(request.environ)
        kind = "application/atom+xml" if path.endswith(".xml") else None
        return send_from_directory(folder, path, request.environ, mimetype=kind)
    except OSError:  # A name too long, or a page that was removed just now.
        raise NotFound from None
