"""Counting requests by the minute."""

import threading
from collections import Counter
from datetime import datetime


class RateLimit:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute: datetime | None = None
        self._counts: Counter[str] = Counter()

    def allows(self, kind: str, most: int, now: datetime) -> bool:
        """Count a request, and say whether it is among this minute's first `most` of its kind."""
        minute = now.replace(second=0, microsecond=0)
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[kind] += 1
            return self._counts[kind] <= most
