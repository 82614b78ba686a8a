"""A wait that is looked at now and then, and that a clock set back cannot prolong."""

from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Pause:
    start: datetime
    length: timedelta = timedelta(0)

    def holds_at(self, now: datetime) -> bool:
        return self.start <= now < self.start + self.length
