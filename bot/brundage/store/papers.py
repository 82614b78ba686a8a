"""Storing and finding papers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from sqlalchemy import bindparam, func, insert, select, update

from brundage.domain import Paper
from brundage.errors import InputError
from brundage.store.database import Transaction, in_chunks, lock_until_commit, upsert
from brundage.store.edition_revisions import revise_editions_of
from brundage.store.state import recall, remember
from brundage.store.tables.papers import paper_days, papers

# Select these, and `to_paper` turns the row into a paper.
PAPER_COLUMNS = (
    papers.c.id,
    papers.c.day,
    papers.c.title,
    papers.c.abstract,
    papers.c.authors,
    papers.c.categories,
    papers.c.comments,
    papers.c.withdrawn,
)

_PRUNED_THROUGH = "papers.pruned_through"

# A paper, and whether its day is only an estimate.
_Record = tuple[Paper, bool]


@dataclass(frozen=True)
class Saved:
    added: int = 0
    updated: int = 0
    unchanged: int = 0

    def __add__(self, other: "Saved") -> "Saved":
        return Saved(
            self.added + other.added, self.updated + other.updated, self.unchanged + other.unchanged
        )


def to_paper(row: Sequence[Any]) -> Paper:
    paper_id, day, title, abstract, authors, categories, comments, withdrawn = row[:8]
    names = tuple(authors.split("\n")) if authors else ()
    return Paper(
        paper_id, day, title, abstract, names, tuple(categories.split()), comments, withdrawn
    )


def get_papers(tx: Transaction, ids: Iterable[str]) -> dict[str, Paper]:
    """Those of the papers that are stored."""
    return {row.id: to_paper(row) for row in _rows(tx, list(ids))}


def papers_of_day(tx: Transaction, day: date) -> list[Paper]:
    """Raises InputError for a pruned day, whose papers would get wrong scores."""
    found = list(papers_between(tx, day, day))
    if day <= pruned_through(tx) and not all(paper.abstract for paper in found):
        raise InputError(
            f"Most abstracts of {day} were dropped, as database.keep_papers_days asks. "
            f"`brundage backfill --since {day}` fetches them again."
        )
    return found


def pruned_through(tx: Transaction) -> date:
    """The last day whose papers may have lost their abstracts."""
    return date.fromisoformat(recall(tx, _PRUNED_THROUGH) or str(date.min))


def remember_pruned_through(tx: Transaction, day: date) -> None:
    remember(tx, _PRUNED_THROUGH, str(day))


def papers_between(
    tx: Transaction, first: date = date.min, last: date = date.max
) -> Iterator[Paper]:
    """Stream the papers of these days, both included, by day and then id."""
    query = select(*PAPER_COLUMNS).where(papers.c.day.between(first, last))
    ordered = query.order_by(papers.c.day, papers.c.id).execution_options(yield_per=2000)
    return map(to_paper, tx.execute(ordered))


def papers_per_day(
    tx: Transaction, first: date = date.min, last: date = date.max
) -> dict[date, int]:
    """How many papers each day holds, oldest first. Days with none are left out."""
    query = select(paper_days.c.day, paper_days.c.papers).where(
        paper_days.c.day.between(first, last), paper_days.c.papers > 0
    )
    return dict(tx.execute(query.order_by(paper_days.c.day)).all())


def ids_of_day(tx: Transaction, day: date) -> tuple[str, ...]:
    return tuple(sorted(tx.scalars(select(papers.c.id).where(papers.c.day == day))))


def count_papers(tx: Transaction) -> int:
    return tx.scalar(select(func.sum(paper_days.c.papers))) or 0


def save_papers(
    tx: Transaction,
    incoming: Sequence[Paper],
    *,
    days_are_estimates: bool = False,
    knows_withdrawals: bool = False,
) -> Saved:
    """Add papers and update stored ones. A sparser record never erases a fuller one."""
    lock_until_commit(tx, "papers")
    stored = _records(tx, [paper.id for paper in incoming])
    merged = dict(stored)
    for paper in incoming:
        if paper.id in merged:
            old, old_is_estimate = merged[paper.id]
            new = _fuller(old, paper)
            if days_are_estimates:
                new = replace(new, day=old.day)
            elif old_is_estimate:
                new = replace(new, day=paper.day)
            withdrawn = paper.withdrawn or (old.withdrawn and not knows_withdrawals)
            is_estimate = old_is_estimate and days_are_estimates
            merged[paper.id] = replace(new, withdrawn=withdrawn), is_estimate
        else:
            merged[paper.id] = paper, days_are_estimates

    added, updated = _write(tx, stored, merged)
    return Saved(added, updated, len(incoming) - added - updated)


def correct_days(tx: Transaction, days: Mapping[str, date]) -> None:
    """Replace estimated days with better estimates. A day that a file stated stays."""
    lock_until_commit(tx, "papers")
    for ids in in_chunks(list(days)):
        stored = _records(tx, ids)
        moved = {
            paper_id: (replace(paper, day=days[paper_id]), True)
            for paper_id, (paper, is_estimate) in stored.items()
            if is_estimate
        }
        _write(tx, stored, moved)


def _records(tx: Transaction, ids: Sequence[str]) -> dict[str, _Record]:
    return {row.id: (to_paper(row), row.day_is_estimate) for row in _rows(tx, ids)}


def _write(
    tx: Transaction, stored: dict[str, _Record], wanted: dict[str, _Record]
) -> tuple[int, int]:
    added = [record for key, record in wanted.items() if key not in stored]
    changed = [record for key, record in wanted.items() if stored.get(key, record) != record]
    if added:
        tx.execute(insert(papers), [_columns(*record) for record in added])
    if changed:
        rows = [{"key": record[0].id, **_columns(*record)} for record in changed]
        tx.execute(update(papers).where(papers.c.id == bindparam("key")), rows)
        revise_editions_of(tx, [paper.id for paper, _ in changed])
    growth = Counter(paper.day for paper, _ in added + changed)
    growth.subtract(stored[paper.id][0].day for paper, _ in changed)
    _note_growth(tx, growth)
    return len(added), len(changed)


def _rows(tx: Transaction, ids: Sequence[str]) -> Iterator[Any]:
    query = select(*PAPER_COLUMNS, papers.c.day_is_estimate)
    for chunk in in_chunks(ids):
        yield from tx.execute(query.where(papers.c.id.in_(chunk)))


def _fuller(old: Paper, new: Paper) -> Paper:
    """The newer record leads, unless it lacks the abstract; the other fills its gaps."""
    lead, other = (old, new) if old.abstract and not new.abstract else (new, old)

    def text(leading: str, spare: str) -> str:
        return spare if spare.startswith(leading) else leading

    def names(leading: tuple[str, ...], spare: tuple[str, ...]) -> tuple[str, ...]:
        return spare if set(leading) < set(spare) else leading

    return replace(
        lead,
        abstract=text(lead.abstract, other.abstract),
        comments=text(lead.comments, other.comments),
        authors=names(lead.authors, other.authors),
        categories=names(lead.categories, other.categories),
    )


def _columns(paper: Paper, day_is_estimate: bool) -> dict[str, Any]:
    return {
        "id": paper.id,
        "day": paper.day,
        "day_is_estimate": day_is_estimate,
        "withdrawn": paper.withdrawn,
        "title": paper.title,
        "categories": " ".join(paper.categories),
        "authors": "\n".join(paper.authors),
        "comments": paper.comments,
        "abstract": paper.abstract,
    }


def _note_growth(tx: Transaction, growth: Counter[date]) -> None:
    if not growth:
        return
    statement = upsert(tx, paper_days)
    grown = {
        "papers": paper_days.c.papers + statement.excluded.papers,
        "revision": paper_days.c.revision + 1,
    }
    tx.execute(
        statement.on_conflict_do_update(index_elements=[paper_days.c.day], set_=grown),
        [{"day": day, "papers": count, "revision": 1} for day, count in growth.items()],
    )
