"""Papers that polls found new, and which of them a feed has yet to consider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import func, insert, select

from brundage.store.database import Transaction, in_chunks
from brundage.store.state import recall, remember
from brundage.store.tables.editions import editions
from brundage.store.tables.papers import arrivals

# The state key of what is known about a listing that may still be growing.
GROWTH = "arxiv.growth"
_INSTANT = timedelta(microseconds=1)


@dataclass(frozen=True)
class Due:
    first_day: date
    day: date
    paper_ids: tuple[str, ...]


def add_arrivals(tx: Transaction, days: Mapping[str, date], now: datetime) -> dict[str, date]:
    """Record these papers as new, and return those that had not arrived before."""
    latest = latest_listing(tx) or date.min
    # `due_for` must see these as later than the listing's editions, whatever the clock said then.
    made = select(func.max(editions.c.created_at)).filter_by(kind="daily", day=latest)
    after_editions = (tx.scalar(made) or now - _INSTANT) + _INSTANT
    fresh = _not_arrived(tx, days)
    # Feeds have moved on from earlier listings, so a late paper arrives with the latest.
    rows = [
        {"paper_id": key, "day": day, "found_at": now}
        if day > latest
        else {"paper_id": key, "day": latest, "found_at": max(now, after_editions)}
        for key, day in fresh.items()
    ]
    if rows:
        tx.execute(insert(arrivals), rows)
    return fresh


def add_backdated_arrivals(tx: Transaction, days: Mapping[str, date]) -> dict[str, date]:
    """Add papers to the latest listing as if found with it: only for feeds yet to post it."""
    latest, fresh = latest_listing(tx), _not_arrived(tx, days)
    found_at = tx.scalar(select(func.min(arrivals.c.found_at)).filter_by(day=latest))
    if fresh:
        rows = [{"paper_id": key, "day": latest, "found_at": found_at} for key in fresh]
        tx.execute(insert(arrivals), rows)
    return fresh


def _not_arrived(tx: Transaction, days: Mapping[str, date]) -> dict[str, date]:
    fresh = dict(days)
    for ids in in_chunks(list(days)):
        for known in tx.scalars(select(arrivals.c.paper_id).where(arrivals.c.paper_id.in_(ids))):
            del fresh[known]
    return fresh


def growing_day(tx: Transaction) -> date | None:
    """The day of the latest listing, until a poll has seen that arXiv has stopped adding to it."""
    growth = recall(tx, GROWTH)
    return date.fromisoformat(growth["day"]) if growth else None


def latest_listing(tx: Transaction) -> date | None:
    """The newest day for which a poll found papers."""
    day: date | None = tx.scalar(select(func.max(arrivals.c.day)))
    return day


def follow_from(tx: Transaction, feed: str, day: date) -> None:
    """Nothing before this day falls due for the feed any more."""
    remember(tx, f"feed.{feed}.follows_from", day.isoformat())


def follows_from(tx: Transaction, feed: str) -> date | None:
    remembered = recall(tx, f"feed.{feed}.follows_from")
    return date.fromisoformat(remembered) if remembered else None


def inherit_editions(tx: Transaction, feed: str, former_names: list[str]) -> None:
    """The days that these feeds have covered do not fall due for this one."""
    remember(tx, f"feed.{feed}.former_names", former_names)


def inherited_feeds(tx: Transaction, feed: str) -> list[str]:
    return recall(tx, f"feed.{feed}.former_names") or []


def arrival_days(tx: Transaction, paper_ids: Sequence[str]) -> dict[str, date]:
    query = select(arrivals.c.paper_id, arrivals.c.day)
    return {
        row.paper_id: row.day
        for ids in in_chunks(paper_ids)
        for row in tx.execute(query.where(arrivals.c.paper_id.in_(ids)))
    }


def due_for(tx: Transaction, feed: str, *, even_if_growing: bool = False) -> Due | None:
    """The polled days that no edition covers. A feed that is new starts at the latest one.

    Papers found only after their day's edition was made join the next one.
    """
    if not (since := follows_from(tx, feed) or latest_listing(tx)):
        return None
    made = tx.execute(
        select(editions.c.first_day, editions.c.day, editions.c.created_at).where(
            editions.c.feed.in_([feed, *inherited_feeds(tx, feed)]),
            editions.c.kind == "daily",
            editions.c.day >= since,
        )
    ).all()
    polls = select(arrivals.c.day, arrivals.c.found_at).where(arrivals.c.day >= since).distinct()
    if not even_if_growing and (growing := growing_day(tx)):
        polls = polls.where(arrivals.c.day < growing)
    open_days, paper_ids = set(), list[str]()
    for day, found_at in tx.execute(polls).all():
        covers = [created_at for first, last, created_at in made if first <= day <= last]
        if not covers:
            open_days.add(day)
        if all(created_at < found_at for created_at in covers):
            found = select(arrivals.c.paper_id).filter_by(day=day, found_at=found_at)
            paper_ids += tx.scalars(found)
    return Due(min(open_days), max(open_days), tuple(sorted(paper_ids))) if open_days else None
