"""One deadline for a whole exchange, whichever library makes it.

A library's timeout starts again with every byte, so a server that drips can hold it for ever.
Here a timer shuts down each socket that was connected inside the block. Python's audit event
`socket.connect` shows those sockets, even where a library hides them.

Only this thread's new connections are covered, so a client must not keep one for later.

A look-up of a host's name has no socket and takes no timeout. Inside the block it is made in a
thread of its own, which is left behind if it takes too long.
"""

import socket
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial
from typing import Any, Self

_LONGEST_CONNECT_SECONDS = 10

_in_force: ContextVar[tuple["Cutoff", ...]] = ContextVar("cutoffs", default=())


class DeadlinePassed(TimeoutError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"timed out after {seconds:g} s")


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises DeadlinePassed however a late block ends: a reply that was cut off can look whole."""
    with Cutoff(seconds) as cutoff:
        try:
            yield
        except Exception:
            if not cutoff.passed:
                raise
    if cutoff.passed:
        raise DeadlinePassed(seconds)


def connect_timeout(seconds: float) -> float:
    """Shorter than the deadline, so that a request that was never sent is known as such."""
    return min(seconds / 2, _LONGEST_CONNECT_SECONDS)


class Cutoff:
    """`deadline` without the error, for an exchange that may have succeeded before its end."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self.seconds = seconds
        self._sockets: list[socket.socket] = []
        self._lock = threading.Lock()
        self._timer = threading.Timer(seconds, self._shut_down)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        _listen_for_connections()
        self._token = _in_force.set((*_in_force.get(), self))
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        _in_force.reset(self._token)
        self._timer.cancel()
        self._timer.join()
        for each in self._sockets:
            each.close()

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            if self.passed:
                raise DeadlinePassed(self.seconds)
            # A copy, because TLS takes the descriptor away from the original.
            copy = socket.fromfd(connection.fileno(), connection.family, connection.type)
            self._sockets.append(copy)

    def _shut_down(self) -> None:
        with self._lock:
            self.passed = True
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)


@cache
def _listen_for_connections() -> None:
    sys.addaudithook(_on_audit_event)
    # The last two are how smtplib finds the name that it greets with.
    for name in ("getaddrinfo", "gethostbyaddr", "gethostbyname"):
        setattr(socket, name, partial(_look_up, getattr(socket, name)))


def _look_up(resolve: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    if not (cutoffs := _in_force.get()):
        return resolve(*arguments, **options)
    answer: Future[Any] = Future()

    def ask() -> None:
        try:
            answer.set_result(resolve(*arguments, **options))
        except Exception as error:
            answer.set_exception(error)

    # A daemon, and not a pool's thread, which the process would wait for as it exits.
    threading.Thread(target=ask, daemon=True).start()
    if not wait([answer], connect_timeout(min(each.seconds for each in cutoffs))).done:
        raise socket.gaierror(socket.EAI_AGAIN, "the name's look-up timed out")
    return answer.result()


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.connect":
        for cutoff in _in_force.get():
            cutoff.watch(arguments[0])
