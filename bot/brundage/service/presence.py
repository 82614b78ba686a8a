"""Whether a service is running on this database, and since when."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from brundage.context import Context
from brundage.store.database import Transaction
from brundage.store.state import recall, remember

_KEY = "service.presence"
# A running service notes that it is alive more often than this, whatever its tick.
_GONE_AFTER = timedelta(minutes=15)
_BETWEEN_SINGLE_RUNS = timedelta(days=1)


@dataclass(frozen=True)
class Presence:
    """All workers share it, and a quick restart does not move `up_since`.

    `runs_once` is set by `serve --once`, which is absent between its runs.
    """

    up_since: datetime
    seen_at: datetime
    runs_once: bool = False

    def is_gone_at(self, moment: datetime) -> bool:
        return moment - self.seen_at > _GONE_AFTER

    @property
    def expected_from(self) -> datetime:
        """No job is late before this."""
        return self.seen_at + _BETWEEN_SINGLE_RUNS if self.runs_once else self.up_since


def presence(tx: Transaction) -> Presence | None:
    if not (stored := recall(tx, _KEY)):
        return None
    up_since, seen_at, *runs_once = stored
    return Presence(datetime.fromisoformat(up_since), datetime.fromisoformat(seen_at), *runs_once)


def note_service_alive(context: Context, *, runs_once: bool = False) -> None:
    now = context.clock.now()
    with context.db.write() as tx:
        known = presence(tx)
        up_since = min(known.up_since, now) if known and not known.is_gone_at(now) else now
        remember(tx, _KEY, [up_since.isoformat(), now.isoformat(), runs_once])
