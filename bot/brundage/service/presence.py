"""Whether a service is running on this database, and since when."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from brundage.context import Context
from brundage.store.database import Transaction
from brundage.store.state import recall, remember

_KEY = "service.presence"
# A running service notes that it is alive more often than this, whatever its tick.
_GONE_AFTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Presence:
    """All workers share it, and a quick restart does not move `up_since`."""

    up_since: datetime
    seen_at: datetime

    def is_gone_at(self, moment: datetime) -> bool:
        return moment - self.seen_at > _GONE_AFTER


def presence(tx: Transaction) -> Presence | None:
    moments = recall(tx, _KEY)
    return Presence(*map(datetime.fromisoformat, moments)) if moments else None


def note_service_alive(context: Context) -> None:
    now = context.clock.now()
    with context.db.write() as tx:
        known = presence(tx)
        up_since = min(known.up_since, now) if known and not known.is_gone_at(now) else now
        remember(tx, _KEY, [up_since.isoformat(), now.isoformat()])
