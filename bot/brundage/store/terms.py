"""Storing and reading term counts."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, NamedTuple

from sqlalchemy import delete, func, insert, select

from brundage.store.database import Transaction, put
from brundage.store.tables.papers import paper_days, papers
from brundage.store.tables.terms import term_blocks, term_weeks, term_years, title_models
from brundage.text.weeks import monday_of, sunday_of

# What is counted: titles, whole abstracts, or only the names in abstracts.
Field = Literal["title", "abstract", "names"]
_TEXTS = {"title": papers.c.title, "abstract": papers.c.abstract, "names": papers.c.abstract}
# A block of term counts, by column. What its bytes mean is for `trends` to know.
BlockRow = dict[str, Any]
_BLOCK_COLUMNS = [column for column in term_blocks.c if column.name not in ("field", "part")]
_NEW_PAPERS_WORTH_A_RECOUNT = 20


class TallyRow(NamedTuple):
    papers: int
    terms: bytes
    counts: bytes


@dataclass(frozen=True)
class StaleWeek:
    week: date
    papers: int
    revision: int
    counted_papers: int

    @property
    def growth(self) -> int:
        return abs(self.papers - self.counted_papers)

    @property
    def has_grown(self) -> bool:
        return self.growth >= min(_NEW_PAPERS_WORTH_A_RECOUNT, self.papers)


def stale_weeks(tx: Transaction, field: Field, first: date, last: date) -> list[StaleWeek]:
    """The weeks, from that of `first` to that of `last`, whose papers changed since counting."""
    revisions: Counter[date] = Counter()
    sizes: Counter[date] = Counter()
    days = select(paper_days.c.day, paper_days.c.papers, paper_days.c.revision)
    in_range = paper_days.c.day.between(monday_of(first), sunday_of(last))
    for day, size, revision in tx.execute(days.where(in_range)):
        week = monday_of(day)
        revisions[week] += revision
        sizes[week] += size
    weeks = select(term_weeks).filter_by(field=field)
    in_range = term_weeks.c.week.between(monday_of(first), last)
    counted = {row.week: row for row in tx.execute(weeks.where(in_range))}
    # A week whose papers had no such text has no blocks, and so no checksum.
    counted_papers = {week: row.papers for week, row in counted.items() if row.checksum}
    return [
        StaleWeek(week, sizes[week], revision, counted_papers.get(week, 0))
        for week, revision in sorted(revisions.items())
        if week not in counted or counted[week].revision != revision
    ]


def texts_of_week(tx: Transaction, field: Field, week: date, size: int) -> Iterator[Sequence[Any]]:
    """The id, day, categories and text of each paper, `size` papers at a time."""
    query = (
        select(papers.c.id, papers.c.day, papers.c.categories, _TEXTS[field])
        .where(papers.c.day.between(week, sunday_of(week)), _TEXTS[field] != "")
        .order_by(papers.c.day, papers.c.id)
    )
    return tx.execute(query.execution_options(yield_per=size)).partitions()


def texts_of(tx: Transaction, field: Field, ids: Sequence[str]) -> list[str]:
    query = select(_TEXTS[field]).where(papers.c.id.in_(ids)).order_by(papers.c.id)
    return list(tx.scalars(query))


def latest_titles(tx: Transaction, last: date, most: int) -> list[tuple[str, list[str]]]:
    """Each with its paper's categories."""
    query = select(papers.c.title, papers.c.categories).where(papers.c.day <= last)
    rows = tx.execute(query.order_by(papers.c.day.desc(), papers.c.id.desc()).limit(most))
    return [(title, categories.split()) for title, categories in rows]


def save_week(tx: Transaction, field: Field, stale: StaleWeek, rows: Sequence[BlockRow]) -> None:
    """A worker that another has overtaken changes nothing."""
    key = {"field": field, "week": stale.week}
    before = tx.execute(select(term_weeks).filter_by(**key)).first()
    if before and before.revision >= stale.revision:
        return
    packed = (value for row in rows for value in row.values() if isinstance(value, bytes))
    checksum = zlib.crc32(b"".join(packed))
    put(tx, term_weeks, **key, papers=stale.papers, revision=stale.revision, checksum=checksum)
    if not before or before.checksum != checksum:
        tx.execute(delete(term_blocks).filter_by(**key))
        for part, row in enumerate(rows):
            tx.execute(insert(term_blocks), {"field": field, "part": part, **row})


def block_rows(tx: Transaction, field: Field, first: date, last: date) -> Iterator[BlockRow]:
    """Stream the blocks of the weeks that hold any of these days, oldest first."""
    query = (
        select(*_BLOCK_COLUMNS)
        .where(term_blocks.c.field == field, term_blocks.c.week.between(monday_of(first), last))
        .order_by(term_blocks.c.week, term_blocks.c.part)
    )
    return (row._asdict() for row in tx.execute(query.execution_options(yield_per=16)))


def year_checksum(tx: Transaction, field: Field, year: int) -> int:
    weeks = term_weeks.c.week.between(monday_of(date(year, 1, 1)), date(year, 12, 31))
    query = select(func.sum(term_weeks.c.checksum)).where(term_weeks.c.field == field, weeks)
    return int(tx.scalar(query) or 0)


def get_tally(
    tx: Transaction, field: Field, year: int, topic: str, checksum: int
) -> TallyRow | None:
    query = select(term_years).filter_by(field=field, year=year, topic=topic, checksum=checksum)
    if not (row := tx.execute(query).first()):
        return None
    return TallyRow(row.papers, row.terms, row.counts)


def save_tally(
    tx: Transaction, field: Field, year: int, topic: str, checksum: int, tally: TallyRow
) -> None:
    put(tx, term_years, field=field, year=year, topic=topic, checksum=checksum, **tally._asdict())


def get_title_model(tx: Transaction, source: str) -> bytes | None:
    model: bytes | None = tx.scalar(select(title_models.c.model).filter_by(source=source))
    return model


def save_title_model(tx: Transaction, source: str, model: bytes) -> None:
    put(tx, title_models, source=source, model=model)
