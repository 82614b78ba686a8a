"""Stopping on SIGTERM or Ctrl-C: politely if possible, and on time whatever happens."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from brundage.clock import Clock

# Each step leaves the next a second, and all is over before Docker's SIGKILL at ten.
POST_SECONDS = 7
CHILD_SECONDS = 8
SERVICE_SECONDS = 9

_SIGNALS = {signal.SIGTERM, signal.SIGINT}


@contextmanager
def signals_held() -> Iterator[None]:
    """Keep an early signal for `stop_on_signal`. Enter this before any thread starts.

    Signals are blocked and awaited, not handled: a handler could interrupt the holder of a lock
    that it needs, and hosts send SIGTERM more than once. Children inherit the block.
    """
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    try:
        yield
    except BaseException:
        # After a clean stop they stay blocked, or a repeated one would spoil the exit status.
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        raise


def stop_on_signal(clock: Clock, grace_seconds: float) -> None:
    """Set `clock.stopping` at the first held signal, and exit 0 if alive after the grace."""

    def wait() -> None:
        signal.sigwait(_SIGNALS)
        clock.stopping.set()
        time.sleep(grace_seconds)
        os._exit(0)

    threading.Thread(target=wait, name="signals", daemon=True).start()
