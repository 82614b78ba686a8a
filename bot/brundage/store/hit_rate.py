"""What a hit rate is counted from. No paper's text is read, so `status` can afford it."""

from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, func, select

from brundage.domain import Verdict
from brundage.store.database import Transaction
from brundage.store.tables.editions import editions, entries
from brundage.store.tables.papers import papers
from brundage.store.tables.picks import picks

# The bot's own choices, before an operator added to them or dropped any.
PROPOSED = (Verdict.PASSED, Verdict.ALWAYS, Verdict.FILLED_IN, Verdict.DROPPED)


@dataclass(frozen=True)
class Proposal:
    first_day: date
    day: date
    papers_read: int
    model_version: int | None
    made_at: datetime
    paper_ids: list[str]


def proposals(tx: Transaction, feed: str, model: str, since: date) -> list[Proposal]:
    """What the model proposed for each published edition that had any paper, oldest first."""
    query = (
        select(
            *editions.c["first_day", "day", "papers_read", "model_version", "created_at"],
            func.aggregate_strings(entries.c.paper_id, " "),
        )
        .join_from(editions, entries)
        .where(editions.c.feed == feed, editions.c.model == model, editions.c.day >= since)
        .where(~editions.c.awaiting_approval, entries.c.verdict.in_(PROPOSED))
        # A paper posted for its votes was never the model's, even if the operator then dropped it.
        .where(entries.c.votes.is_(None))
        .group_by(editions.c.id)
        .order_by(editions.c.day)
    )
    return [Proposal(*(*row[:-1], row[-1].split())) for row in tx.execute(query)]


def liked_since(tx: Transaction, curator: str, since: date) -> dict[str, tuple[date, date | None]]:
    """For each liked paper listed since that day, its own day and the day that it was picked."""
    # As a subquery, so that the work follows the picks and never the far more numerous papers.
    listed = select(papers.c.day).where(papers.c.id == picks.c.paper_id).scalar_subquery()
    query = select(picks.c.paper_id, listed, picks.c.picked_on).where(*own_likes(curator))
    recent = query.where(picks.c.picked_on.is_(None) | (picks.c.picked_on >= since))
    return {key: (day, on) for key, day, on in tx.execute(recent).all() if day and day >= since}


def last_picked(tx: Transaction, curator: str) -> date | None:
    day: date | None = tx.scalar(select(func.max(picks.c.picked_on)).where(*own_likes(curator)))
    return day


def own_likes(curator: str) -> list[ColumnElement[bool]]:
    """An operator's additions are stored as the curator's picks, but they are not."""
    added = (
        select(entries.c.paper_id)
        .join_from(entries, editions)
        .where(entries.c.verdict == Verdict.ADDED, editions.c.model == curator)
    )
    return [picks.c.curator == curator, picks.c.liked, picks.c.paper_id.not_in(added)]
