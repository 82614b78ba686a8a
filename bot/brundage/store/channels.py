"""How each channel is, its stored login, and what it has cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, func, select, update

from brundage.store.database import Transaction, put, upsert
from brundage.store.outbox import OPEN, State
from brundage.store.state import forget, recall, remember
from brundage.store.tables.editions import editions
from brundage.store.tables.outbox import channels, logins, posts, spending

_RESTORED_AT = "outbox.restored_at"
_LAST_IN_DOUBT = "outbox.last_edition_in_doubt"
_REFUSED = "outbox.refused"
_MICRO = 1_000_000
LONGEST_WAIT = timedelta(days=1)
# Workers' clocks may differ this much. A stored time that is further ahead is wrong.
CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True)
class ChannelState:
    """`name` is the account's key, and `trouble` is why the last pass stopped.

    From `known_since` on, every post is on record.
    """

    name: str
    known_since: datetime | None = None
    paused: bool = False
    trouble: str = ""
    waiting_until: datetime | None = None
    waiting_since: datetime | None = None

    def is_waiting(self, now: datetime) -> bool:
        """A wait that began in the future was reckoned by a wrong clock, and does not count."""
        if not self.waiting_until:
            return False
        since = self.waiting_since or self.waiting_until - LONGEST_WAIT
        return since <= now + CLOCK_SKEW and now < self.waiting_until


@dataclass(frozen=True)
class ChannelSummary:
    state: ChannelState
    counts: Counter[State]
    oldest_pending: datetime | None
    last_sent: datetime | None

    @property
    def pending(self) -> int:
        """Posts that will go out with no help from the operator."""
        return sum(self.counts[state] for state in OPEN if state is not State.HELD)


def channel_state(tx: Transaction, name: str) -> ChannelState:
    row = tx.execute(select(channels).where(channels.c.name == name)).first()
    return ChannelState(*row) if row else ChannelState(name)


def save_channel_state(tx: Transaction, state: ChannelState) -> None:
    put(tx, channels, **asdict(state))


def channel_summaries(tx: Transaction, names: Iterable[str]) -> dict[str, ChannelSummary]:
    counts: dict[str, Counter[State]] = defaultdict(Counter)
    groups = (posts.c.state, posts.c.channel)
    for state, name, number in tx.execute(select(*groups, func.count()).group_by(*groups)):
        counts[name][State(state)] = number
    oldest = select(func.min(posts.c.due_at)).where(posts.c.state.in_(OPEN))
    return {
        name: ChannelSummary(
            channel_state(tx, name),
            counts[name],
            tx.scalar(oldest.where(posts.c.channel == name)),
            tx.scalar(select(func.max(posts.c.sent_at)).where(posts.c.channel == name)),
        )
        for name in names
    }


def refused_addresses(tx: Transaction, name: str) -> set[str]:
    """The fingerprints of those that the server refused for good, at the latest mail."""
    return set(recall(tx, f"{_REFUSED}.{name}") or ())


def save_refused_addresses(tx: Transaction, name: str, fingerprints: Iterable[str]) -> None:
    if refused := sorted(fingerprints):
        remember(tx, f"{_REFUSED}.{name}", refused)
    else:
        forget(tx, f"{_REFUSED}.{name}")


def mark_restored(tx: Transaction, now: datetime) -> None:
    """Note that the accounts may have posts which this database does not know."""
    remember(tx, _RESTORED_AT, now.isoformat())
    forget(tx, _LAST_IN_DOUBT)
    tx.execute(update(posts).where(posts.c.state.in_(OPEN)).values(checked=False))


def mark_interrupted(tx: Transaction, since: datetime) -> None:
    """As `mark_restored`, for a copy that holds every edition that can have gone out."""
    mark_restored(tx, since)
    remember(tx, _LAST_IN_DOUBT, tx.scalar(select(func.max(editions.c.id))) or 0)


def was_made_after_interruption(tx: Transaction, edition_id: int) -> bool:
    last = recall(tx, _LAST_IN_DOUBT)
    return last is not None and edition_id > last


def restored_at(tx: Transaction) -> datetime | None:
    moment = recall(tx, _RESTORED_AT)
    return datetime.fromisoformat(moment) if moment else None


def rewind_future_times(tx: Transaction, now: datetime) -> None:
    """What a clock that was ahead has dated happened by now, and was paid for this month."""
    future = now + CLOCK_SKEW
    for column in (posts.c.due_at, posts.c.sent_at, posts.c.expired_at, channels.c.known_since):
        tx.execute(update(column.table).where(column > future).values({column: now}))
    if (restored := restored_at(tx)) and restored > future:
        remember(tx, _RESTORED_AT, now.isoformat())
    later_months = delete(spending).where(spending.c.month > month_of(future))
    for row in tx.execute(later_months.returning(spending)).all():
        book(tx, row.channel, month_of(now), row.microdollars / _MICRO)


def load_login(tx: Transaction, fingerprint: str) -> dict[str, Any]:
    """The login that was made with these credentials, under whatever name."""
    return tx.scalar(select(logins.c.value).where(logins.c.fingerprint == fingerprint)) or {}


def save_login(tx: Transaction, channel: str, fingerprint: str, value: dict[str, Any]) -> None:
    tx.execute(delete(logins).where(logins.c.fingerprint == fingerprint))
    put(tx, logins, channel=channel, fingerprint=fingerprint, value=value)


def month_of(moment: datetime) -> str:
    return f"{moment:%Y-%m}"


def spenders(tx: Transaction, month: str) -> set[str]:
    return set(tx.scalars(select(spending.c.channel).filter_by(month=month)))


def spent(tx: Transaction, channel: str, month: str) -> float:
    query = select(spending.c.microdollars).filter_by(channel=channel, month=month)
    return (tx.scalar(query) or 0) / _MICRO


def book(tx: Transaction, channel: str, month: str, dollars: float) -> None:
    """A negative sum is a refund."""
    amount = round(dollars * _MICRO)
    row = upsert(tx, spending).values(channel=channel, month=month, microdollars=amount)
    total = {"microdollars": spending.c.microdollars + amount}
    tx.execute(row.on_conflict_do_update(index_elements=list(spending.primary_key), set_=total))
