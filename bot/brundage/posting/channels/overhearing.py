"""Overhearing the HTTP requests of a library that says only whether it succeeded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import requests
from requests.adapters import HTTPAdapter

Listener = Callable[[requests.PreparedRequest, Callable[[], requests.Response]], requests.Response]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def overhearing(listener: Listener) -> Iterator[None]:
    """This thread's requests go to `listener`, each with a function that makes it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _wrap_adapter() -> None:
    """Apprise calls `requests.post` itself, so there is no session to put an adapter on."""
    send = HTTPAdapter.send

    def overheard(adapter: HTTPAdapter, request: Any, *args: Any, **options: Any) -> Any:
        if listener := _listener.get():
            return listener(request, lambda: send(adapter, request, *args, **options))
        return send(adapter, request, *args, **options)

    HTTPAdapter.send = overheard  # type: ignore[method-assign, assignment]


_wrap_adapter()
