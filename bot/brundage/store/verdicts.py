"""What is on record about one paper: when it arrived, and which editions judged it."""

from datetime import date, datetime

from sqlalchemy import select

from brundage.store.database import Transaction
from brundage.store.tables.editions import entries
from brundage.store.tables.papers import arrivals


def edition_that_judged(tx: Transaction, feed: str, paper_id: str) -> int | None:
    """The one that chose the paper, or else the latest that kept it as a near miss."""
    query = select(entries.c.edition_id).where(
        entries.c.paper_id == paper_id, entries.c.feed == feed
    )
    edition_id: int | None = tx.scalar(
        query.order_by(entries.c.chosen.desc(), entries.c.edition_id.desc()).limit(1)
    )
    return edition_id


def found_at(tx: Transaction, paper_id: str) -> datetime | None:
    """When a poll found the paper new, if one did."""
    moment: datetime | None = tx.scalar(
        select(arrivals.c.found_at).where(arrivals.c.paper_id == paper_id)
    )
    return moment


def was_polled(tx: Transaction, day: date) -> bool:
    return tx.scalar(select(arrivals.c.paper_id).where(arrivals.c.day == day).limit(1)) is not None
