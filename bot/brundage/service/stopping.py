"""Stopping on SIGTERM or Ctrl-C: politely if possible, and on time whatever happens."""

import os
import signal
import threading
import time

from brundage.clock import Clock

# Each step leaves the next a second, and all is over before Docker's SIGKILL at ten.
POST_SECONDS = 7
CHILD_SECONDS = 8
SERVICE_SECONDS = 9

_SIGNALS = {signal.SIGTERM, signal.SIGINT}


def stop_on_signal(clock: Clock, grace_seconds: float) -> None:
    """Set `clock.stopping` at the first signal, and exit 0 if still alive after the grace.

    Call it before starting any thread. The signals are blocked and awaited, not handled: a handler
    could interrupt the holder of a lock that it needs, and hosts send SIGTERM more than once.
    Children inherit the block, so a signal that comes while one starts up waits for it.
    """

    def wait() -> None:
        signal.sigwait(_SIGNALS)
        clock.stopping.set()
        time.sleep(grace_seconds)
        os._exit(0)

    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    threading.Thread(target=wait, name="signals", daemon=True).start()
