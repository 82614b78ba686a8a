"""Spacing out logins that lead to no post. Bluesky has locked accounts after ten in a day."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from brundage.clock import Clock
from brundage.posting.channels.base import Kept, Paused
from brundage.store.channels import CLOCK_SKEW

_AT_ONCE = 3
# With these, the first day has six logins and each later day has two.
_WAITS = [timedelta(hours=hours) for hours in (2, 4, 8, 12)]


@dataclass(frozen=True)
class LoginAllowance:
    notes: Kept
    clock: Clock

    def require_one(self) -> None:
        used = self.notes.load()
        if (excess := used.get("logins", 0) - _AT_ONCE) < 0:
            return
        last = datetime.fromisoformat(used["last"])
        next_try = last + _WAITS[min(excess, len(_WAITS) - 1)]
        if last - CLOCK_SKEW <= self.clock.now() < next_try:
            raise Paused(
                f"{used['why']}. A new password is tried at once, and this one again at "
                f"{next_try:%Y-%m-%d %H:%M} UTC"
            )

    def use_one(self, why: str) -> None:
        """`why` is the explanation to give if this login turns out to be the last for a while."""
        logins = self.notes.load().get("logins", 0) + 1
        self.notes.save({"logins": logins, "last": self.clock.now().isoformat(), "why": why})

    def reset(self) -> None:
        if self.notes.load():
            self.notes.save({})
