"""Entries of reading lists whose arXiv paper is not known, or has yet to be checked."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date, timedelta

from sqlalchemy import delete, select, update

from brundage.domain import Paper, Pick, Reference
from brundage.store.database import Transaction, in_chunks, upsert
from brundage.store.papers import get_papers, papers_per_day
from brundage.store.tables.picks import library_references as table
from brundage.text.weeks import monday_of

WORK_PREFIX = "work:"
_COLUMNS = [table.c[field.name] for field in fields(Reference) if field.name in table.c]
_FEWEST_PAPERS_A_DAY = 20
# Before this year, arXiv has too few papers of most subjects to compare a work with.
_EARLIEST_YEAR = 2010


@dataclass(frozen=True)
class StoredReference:
    key: str
    reference: Reference
    from_zotero: bool
    searched_on: date | None


def reference_key(reference: Reference) -> str:
    letters = "".join(filter(str.isalnum, reference.title.casefold()))
    return hashlib.sha256(f"{reference.paper_id} {letters}".encode()).hexdigest()[:16]


def references_of(tx: Transaction, curator: str) -> list[StoredReference]:
    query = select(table.c.key, table.c.from_zotero, table.c.searched_on, *_COLUMNS)
    rows = tx.execute(query.where(table.c.curator == curator).order_by(table.c.key))
    return [
        StoredReference(key, Reference(*values), from_zotero, searched_on)
        for key, from_zotero, searched_on, *values in rows
    ]


def save_references(
    tx: Transaction, curator: str, references: Iterable[Reference], *, from_zotero: bool = False
) -> None:
    """Zotero never overwrites what was added by hand."""
    rows = {
        reference_key(reference): {
            column.name: getattr(reference, column.name) for column in _COLUMNS
        }
        for reference in references
    }
    if rows:
        statement = upsert(tx, table)
        columns = [*_COLUMNS, table.c.from_zotero]
        statement = statement.on_conflict_do_update(
            index_elements=list(table.primary_key),
            set_={column.name: statement.excluded[column.name] for column in columns},
            where=table.c.from_zotero if from_zotero else None,
        )
        shared = {"curator": curator, "from_zotero": from_zotero}
        tx.execute(statement, [{**shared, "key": key, **row} for key, row in rows.items()])


def remove_references(tx: Transaction, curator: str, keys: Sequence[str]) -> int:
    statement = delete(table).where(table.c.curator == curator)
    return sum(
        tx.execute(statement.where(table.c.key.in_(chunk))).rowcount for chunk in in_chunks(keys)
    )


def note_searched(tx: Transaction, curator: str, keys: Sequence[str], today: date) -> None:
    statement = update(table).where(table.c.curator == curator).values(searched_on=today)
    for chunk in in_chunks(keys):
        tx.execute(statement.where(table.c.key.in_(chunk)))


def is_work(reference: Reference) -> bool:
    """Whether it teaches by itself. A title alone may be any line of someone's notes."""
    return bool(reference.authors or reference.abstract)


def works_not_on_arxiv(tx: Transaction, curator: str, today: date) -> list[tuple[Paper, Pick]]:
    """The curator's works that are not on arXiv, as papers with no category, for training only."""
    works = _works(tx, curator)
    per_day = papers_per_day(tx, last=today) if works else {}
    found = []
    for stored in works:
        work = stored.reference
        day = _day_of(stored, per_day, today)
        authors = tuple(work.authors.splitlines())
        paper = Paper(WORK_PREFIX + stored.key, day, work.title, work.abstract, authors)
        found.append((paper, Pick(paper.id, None, work.liked, work.votes)))
    return found


def _works(tx: Transaction, curator: str) -> list[StoredReference]:
    """An entry with an id stands in for its paper until that is stored."""
    works = [stored for stored in references_of(tx, curator) if is_work(stored.reference)]
    stored = get_papers(tx, filter(None, (work.reference.paper_id for work in works)))
    return [work for work in works if work.reference.paper_id not in stored]


def _day_of(stored: StoredReference, per_day: Mapping[date, int], today: date) -> date:
    """A day of the work's year, and if possible one with stored papers to compare it with."""
    work = stored.reference
    year = min(max(work.year or (work.picked_on or today).year, _EARLIEST_YEAR), today.year)
    stocked = [day for day, papers in per_day.items() if papers >= _FEWEST_PAPERS_A_DAY]
    if days := [day for day in stocked if not work.year or day.year == year]:
        return days[int(stored.key, 16) % len(days)]
    return monday_of(min(date(year, 7, 1), today - timedelta(weeks=1)))
