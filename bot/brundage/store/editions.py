"""Storing and reading editions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import ColumnElement, Row, delete, insert, select, update

from brundage.domain import DailyEdition, Edition, Entry, Verdict
from brundage.store.arrivals import inherited_feeds
from brundage.store.buzzwords import weekly_edition, weekly_json
from brundage.store.database import Transaction, in_chunks, upsert
from brundage.store.papers import PAPER_COLUMNS, to_paper
from brundage.store.tables.editions import editions, entries
from brundage.store.tables.papers import papers

Kind = Literal["daily", "weekly"]
# The fields of an entry that are stored as they are, each in a column of its name.
_NOTES = ("reason", "private_reason", "summary", "machine_written", "votes")


@dataclass(frozen=True)
class StoredEdition:
    """Its papers are as they are stored now, so that a later withdrawal shows."""

    id: int
    edition: Edition
    awaiting_approval: bool
    created_at: datetime


def add_edition(
    tx: Transaction, edition: Edition, now: datetime, *, awaiting_approval: bool = False
) -> int | None:
    """Return the new edition's id, or None if the feed has one of that kind and day."""
    row = {
        "feed": edition.feed,
        "day": edition.day,
        "papers_read": edition.papers_read,
        "awaiting_approval": awaiting_approval,
        "created_at": now,
        **_own_columns(edition),
    }
    statement = upsert(tx, editions).values(row).on_conflict_do_nothing()
    edition_id: int | None = tx.scalar(statement.returning(editions.c.id))
    if edition_id is not None and isinstance(edition, DailyEdition):
        replace_entries(tx, edition_id, edition)
    return edition_id


def replace_entries(tx: Transaction, edition_id: int, edition: DailyEdition) -> None:
    tx.execute(delete(entries).where(entries.c.edition_id == edition_id))
    rows = [
        {
            "edition_id": edition_id,
            "paper_id": entry.paper.id,
            "feed": edition.feed,
            "position": position,
            "score": entry.score,
            "chosen": entry.verdict.chosen,
            "verdict": entry.verdict.value,
            **{name: getattr(entry, name) for name in _NOTES},
        }
        for position, entry in enumerate(edition.entries)
    ]
    if rows:
        tx.execute(insert(entries), rows)


def mark_approved(tx: Transaction, edition_id: int) -> bool:
    """False if it was not waiting: somebody else approved it first."""
    waiting = update(editions).where(editions.c.id == edition_id, editions.c.awaiting_approval)
    return tx.execute(waiting.values(awaiting_approval=False)).rowcount == 1


def turn_down(tx: Transaction, edition_id: int) -> None:
    refused = update(editions).where(editions.c.id == edition_id)
    tx.execute(refused.values(awaiting_approval=False, turned_down=True))


def is_turned_down(tx: Transaction, edition_id: int) -> bool:
    return bool(tx.scalar(select(editions.c.turned_down).where(editions.c.id == edition_id)))


def get_edition(tx: Transaction, edition_id: int) -> StoredEdition | None:
    return next(iter(_load(tx, [editions.c.id == edition_id])), None)


def find_editions(
    tx: Transaction,
    *,
    feed: str | None = None,
    kind: Kind | None = None,
    first: date = date.min,
    last: date = date.max,
    awaiting_approval: bool | None = None,
    limit: int | None = None,
) -> list[StoredEdition]:
    """Editions that cover any day from `first` to `last`, newest first."""
    wanted = {"feed": feed, "kind": kind, "awaiting_approval": awaiting_approval}
    conditions = [editions.c[name] == value for name, value in wanted.items() if value is not None]
    return _load(tx, [*conditions, editions.c.day >= first, editions.c.first_day <= last], limit)


def already_chosen(tx: Transaction, feed: str, paper_ids: Sequence[str]) -> set[str]:
    """Under its present name or a former one."""
    names = [feed, *inherited_feeds(tx, feed)]
    query = select(entries.c.paper_id).where(entries.c.feed.in_(names), entries.c.chosen)
    return {
        paper_id
        for chunk in in_chunks(paper_ids)
        for paper_id in tx.scalars(query.where(entries.c.paper_id.in_(chunk)))
    }


def _own_columns(edition: Edition) -> dict[str, Any]:
    if isinstance(edition, DailyEdition):
        return {
            "kind": "daily",
            "first_day": edition.first_day,
            "model": edition.model,
            "model_version": edition.model_version,
        }
    return {"kind": "weekly", "first_day": edition.day, "buzzwords": weekly_json(edition)}


def _load(
    tx: Transaction, conditions: Iterable[ColumnElement[bool]], limit: int | None = None
) -> list[StoredEdition]:
    query = (
        select(editions).where(*conditions).order_by(editions.c.day.desc(), editions.c.id.desc())
    )
    rows = tx.execute(query.limit(limit)).all()
    judged = _entries(tx, [row.id for row in rows if row.kind == "daily"])
    return [
        StoredEdition(
            row.id,
            _daily(row, judged[row.id]) if row.kind == "daily" else weekly_edition(tx, row),
            row.awaiting_approval,
            row.created_at,
        )
        for row in rows
    ]


def _entries(tx: Transaction, edition_ids: Sequence[int]) -> dict[int, list[Entry]]:
    query = (
        select(*PAPER_COLUMNS, entries)
        .join_from(entries, papers, papers.c.id == entries.c.paper_id)
        .order_by(entries.c.edition_id, entries.c.position)
    )
    judged = defaultdict(list)
    for chunk in in_chunks(edition_ids):
        for row in tx.execute(query.where(entries.c.edition_id.in_(chunk))):
            notes = {name: getattr(row, name) for name in _NOTES}
            entry = Entry(to_paper(row), row.score, Verdict(row.verdict), **notes)
            judged[row.edition_id].append(entry)
    return judged


def _daily(row: Row[Any], judged: list[Entry]) -> DailyEdition:
    return DailyEdition(
        row.feed,
        row.first_day,
        row.day,
        row.papers_read,
        row.model,
        row.model_version,
        tuple(judged),
    )
