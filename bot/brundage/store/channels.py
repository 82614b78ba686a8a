"""How each channel is, its stored login, and what it has cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, update

from brundage.store.database import Transaction, put, upsert
from brundage.store.outbox import OPEN, State
from brundage.store.state import recall, remember
from brundage.store.tables.outbox import channels, logins, posts, spending

_RESTORED_AT = "outbox.restored_at"
_MICRO = 1_000_000


@dataclass(frozen=True)
class ChannelState:
    """`trouble` is why the last pass stopped. From `known_since` on, every post is on record."""

    name: str
    known_since: datetime | None = None
    paused: bool = False
    trouble: str = ""
    waiting_until: datetime | None = None
    waiting_since: datetime | None = None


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


def mark_restored(tx: Transaction, now: datetime) -> None:
    """Note that the accounts may have posts which this database does not know."""
    remember(tx, _RESTORED_AT, now.isoformat())
    tx.execute(update(posts).where(posts.c.state.in_(OPEN)).values(checked=False))


def restored_at(tx: Transaction) -> datetime | None:
    moment = recall(tx, _RESTORED_AT)
    return datetime.fromisoformat(moment) if moment else None


def load_login(tx: Transaction, channel: str, fingerprint: str) -> dict[str, Any]:
    """Empty if the login was made with other credentials."""
    query = select(logins.c.value).where(logins.c.channel == channel)
    return tx.scalar(query.where(logins.c.fingerprint == fingerprint)) or {}


def save_login(tx: Transaction, channel: str, fingerprint: str, value: dict[str, Any]) -> None:
    put(tx, logins, channel=channel, fingerprint=fingerprint, value=value)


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
