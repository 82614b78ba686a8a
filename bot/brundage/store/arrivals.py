"""Papers that polls found new, and which of them a feed has yet to consider."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import func, insert, select

from brundage.store.database import Transaction, in_chunks
from brundage.store.papers import correct_days
from brundage.store.state import recall, remember
from brundage.store.tables.editions import editions
from brundage.store.tables.papers import arrivals


@dataclass(frozen=True)
class Due:
    first_day: date
    day: date
    paper_ids: tuple[str, ...]


def add_arrivals(tx: Transaction, days: Mapping[str, date], now: datetime) -> dict[str, date]:
    """Record these papers as new, and return those that had not arrived before."""
    fresh = dict(days)
    for ids in in_chunks(list(days)):
        for known in tx.scalars(select(arrivals.c.paper_id).where(arrivals.c.paper_id.in_(ids))):
            del fresh[known]
    if fresh:
        # Feeds have moved on from earlier listings, so a straggler arrives with the latest.
        latest = latest_listing(tx) or date.min
        rows = [
            {"paper_id": key, "day": max(day, latest), "found_at": now}
            for key, day in fresh.items()
        ]
        tx.execute(insert(arrivals), rows)
        correct_days(tx, fresh)
    return fresh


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


def due_for(tx: Transaction, feed: str) -> Due | None:
    """The polled days that no edition covers. A feed that is new starts at the latest one.

    Papers found only after their day's edition was made join the next one.
    """
    if not (since := follows_from(tx, feed) or latest_listing(tx)):
        return None
    made = tx.execute(
        select(editions.c.first_day, editions.c.day, editions.c.created_at).where(
            editions.c.feed == feed, editions.c.kind == "daily", editions.c.day >= since
        )
    ).all()
    polls = select(arrivals.c.day, arrivals.c.found_at).where(arrivals.c.day >= since).distinct()
    open_days, paper_ids = set(), list[str]()
    for day, found_at in tx.execute(polls).all():
        covers = [created_at for first, last, created_at in made if first <= day <= last]
        if not covers:
            open_days.add(day)
        if all(created_at < found_at for created_at in covers):
            found = select(arrivals.c.paper_id).filter_by(day=day, found_at=found_at)
            paper_ids += tx.scalars(found)
    return Due(min(open_days), max(open_days), tuple(sorted(paper_ids))) if open_days else None
