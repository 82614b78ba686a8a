"""The editions that the site may show, in outline: no paper's text is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import ColumnElement, exists, func, select

from brundage.domain import Verdict, WeeklyEdition
from brundage.store.buzzwords import weekly_edition_with
from brundage.store.database import Transaction, in_chunks
from brundage.store.editions import Kind
from brundage.store.hit_rate import PROPOSED, own_likes
from brundage.store.tables.editions import editions, entries
from brundage.store.tables.outbox import posts
from brundage.store.tables.picks import picks


@dataclass(frozen=True, slots=True)
class Outline:
    """Enough of a published edition to tell whether its pages are up to date.

    `hits` are the ids of the picks that the curator chose too, if those may be shown.
    """

    hits: tuple[str, ...]
    id: int
    revision: int
    first_day: date
    day: date
    papers_read: int
    model: str
    model_version: int | None
    made_at: datetime


def published_outlines(
    tx: Transaction, feed: str, kind: Kind, hits_of: str | None = None
) -> list[Outline]:
    """Oldest first. `hits_of` names the curator whose choices may be shown."""
    hits = _hits(tx, feed, hits_of) if hits_of else {}
    query = (
        select(
            *editions.c["id", "revision", "first_day", "day", "papers_read"],
            *editions.c["model", "model_version", "created_at"],
        )
        .filter_by(feed=feed, kind=kind)
        .where(~_is_withheld(), ~(_is_emptied() if kind == "daily" else _is_copy_of_withheld()))
        .order_by(editions.c.day)
    )
    return [Outline(hits.get(row.id, ()), *row) for row in tx.execute(query).all()]


def weeks_without_papers(tx: Transaction, outlines: Iterable[Outline]) -> list[WeeklyEdition]:
    """Oldest first, and with no examples."""
    found = []
    for ids in in_chunks([outline.id for outline in outlines]):
        query = select(*editions.c["feed", "day", "papers_read", "buzzwords"])
        for row in tx.execute(query.where(editions.c.id.in_(ids))):
            found.append(weekly_edition_with(row, {}))
    return sorted(found, key=lambda edition: edition.day)


def days_with_own_categories(tx: Transaction, feed: str) -> set[date]:
    """Those of the feed's weekly editions that did not read every paper."""
    stored = editions.c.buzzwords
    query = select(editions.c.day, stored["categories"], stored["never_categories"])
    rows = tx.execute(query.where(editions.c.feed == feed, editions.c.kind == "weekly"))
    return {day for day, categories, never in rows if categories or never}


def _hits(tx: Transaction, feed: str, curator: str) -> dict[int, tuple[str, ...]]:
    is_liked = exists().where(picks.c.paper_id == entries.c.paper_id, *own_likes(curator))
    query = (
        select(entries.c.edition_id, func.aggregate_strings(entries.c.paper_id, " "))
        .join_from(entries, editions)
        .where(editions.c.feed == feed, editions.c.model == curator)
        .where(entries.c.chosen, entries.c.verdict.in_(PROPOSED), is_liked)
        .group_by(entries.c.edition_id)
    )
    return {key: tuple(sorted(ids.split())) for key, ids in tx.execute(query).all()}


def _is_withheld() -> ColumnElement[bool]:
    return editions.c.awaiting_approval | editions.c.turned_down


def _is_emptied() -> ColumnElement[bool]:
    """The operator dropped every pick, which is as good as turning the edition down."""
    its_entries = exists().where(entries.c.edition_id == editions.c.id)
    has_picks = its_entries.where(entries.c.chosen)
    return ~has_picks & its_entries.where(entries.c.verdict == Verdict.DROPPED)


def _is_copy_of_withheld() -> ColumnElement[bool]:
    """A feed whose channels get the week's buzzwords from another feed has a copy with no posts.

    Nobody is asked to approve that copy, so it is withheld as long as the original is.
    """
    weeks = select(editions.c.day).where(editions.c.kind == "weekly", _is_withheld())
    has_posts = exists().where(posts.c.edition_id == editions.c.id)
    return editions.c.day.in_(weeks.correlate(None)) & ~has_posts
