"""Time is passed in, so that a year can be replayed in minutes."""

import threading
from datetime import UTC, datetime

from brundage.errors import Interrupted


class Clock:
    """The real time, and waits that end as soon as the process is asked to stop."""

    def __init__(self) -> None:
        self.stopping = threading.Event()

    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        if self.stopping.wait(max(seconds, 0)):
            raise Interrupted("Stopped on request.")
