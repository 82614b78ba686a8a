"""Curators' picks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import bindparam, delete, exists, func, select, update

from brundage.domain import Pick
from brundage.store.database import Transaction, in_chunks, lock_until_commit, upsert
from brundage.store.papers import pruned_through
from brundage.store.tables.papers import papers
from brundage.store.tables.picks import library_references, picks, unknown_ids

_PICK_COLUMNS = (picks.c.paper_id, picks.c.picked_on, picks.c.liked, picks.c.votes)
_WITH_PAPERS = picks.outerjoin(papers, papers.c.id == picks.c.paper_id)


@dataclass(frozen=True)
class SavedPicks:
    """`reversed` counts papers that went from liked to "not this", or back."""

    added: int = 0
    known: int = 0
    reversed: int = 0


@dataclass(frozen=True)
class PickCounts:
    picks: int = 0
    rejections: int = 0


def picks_of(tx: Transaction, curator: str) -> list[Pick]:
    query = select(*_PICK_COLUMNS).where(picks.c.curator == curator)
    return [Pick(*row) for row in tx.execute(query.order_by(picks.c.paper_id))]


def curators(tx: Transaction) -> dict[str, PickCounts]:
    """Each curator's counts, which are 0 if their whole library is not on arXiv."""
    with_library = tx.scalars(select(library_references.c.curator).distinct())
    counts = dict.fromkeys(with_library, PickCounts())
    query = select(picks.c.curator, func.count().filter(picks.c.liked), func.count())
    for curator, liked, judged in tx.execute(query.group_by(picks.c.curator)):
        counts[curator] = PickCounts(liked, judged - liked)
    return dict(sorted(counts.items()))


def recent_votes(
    tx: Transaction, curator: str, since: date, before: date = date.max
) -> dict[str, int]:
    """The latest count of votes for each paper picked from one day to the eve of another."""
    votes = func.coalesce(picks.c.latest_votes, picks.c.votes)
    query = (
        select(picks.c.paper_id, votes)
        .where(
            picks.c.curator == curator,
            picks.c.liked,
            picks.c.picked_on >= since,
            votes.is_not(None),
        )
        .where(picks.c.picked_on < before)
    )
    return dict(tx.execute(query).all())


def save_latest_votes(tx: Transaction, curator: str, votes: Mapping[str, int]) -> None:
    if votes:
        statement = update(picks).where(
            picks.c.curator == curator, picks.c.paper_id == bindparam("id")
        )
        tx.execute(statement, [{"id": key, "latest_votes": votes[key]} for key in votes])


def titled_picks(tx: Transaction, curator: str) -> Iterator[tuple[Pick, str | None]]:
    """Newest first, each with its paper's title if that is stored."""
    query = select(*_PICK_COLUMNS, papers.c.title).select_from(_WITH_PAPERS)
    newest_first = picks.c.picked_on.desc().nulls_last(), picks.c.paper_id.desc()
    for *pick, title in tx.execute(query.where(picks.c.curator == curator).order_by(*newest_first)):
        yield Pick(*pick), title


def save_picks(
    tx: Transaction,
    curator: str,
    incoming: Iterable[Pick],
    *,
    may_reverse: bool = True,
    from_zotero: bool = False,
) -> SavedPicks:
    """A paper picked twice keeps its first date.

    Only with `may_reverse` does a new judgement, or a new count of votes, replace the old one.
    """
    lock_until_commit(tx, f"picks of {curator}")
    incoming = list(incoming)
    saved, changes = _plan(tx, curator, incoming, may_reverse=may_reverse)
    statement = upsert(tx, picks)
    judgement = {name: statement.excluded[name] for name in ("picked_on", "liked", "votes")}
    statement = statement.on_conflict_do_update(
        index_elements=list(picks.primary_key), set_=judgement
    )
    for some in in_chunks(changes):
        rows = [{column.name: getattr(p, column.name) for column in _PICK_COLUMNS} for p in some]
        tx.execute(statement, [{"curator": curator, "from_zotero": from_zotero, **r} for r in rows])
    if not from_zotero and (in_zotero := zotero_picks(tx, curator)):
        # These now have another reason to stay.
        unlink = update(picks).where(picks.c.curator == curator).values(from_zotero=False)
        for chunk in in_chunks([p.paper_id for p in incoming if p.paper_id in in_zotero]):
            tx.execute(unlink.where(picks.c.paper_id.in_(chunk)))
    return saved


def zotero_picks(tx: Transaction, curator: str) -> set[str]:
    """The papers that are picks only because they are in the curator's Zotero library."""
    query = select(picks.c.paper_id).where(picks.c.curator == curator, picks.c.from_zotero)
    return set(tx.scalars(query))


def _plan(
    tx: Transaction, curator: str, incoming: Iterable[Pick], *, may_reverse: bool = True
) -> tuple[SavedPicks, list[Pick]]:
    """What saving would do, and the picks that it would write."""
    new: dict[str, Pick] = {}
    for pick in incoming:
        new[pick.paper_id] = _merged(new.get(pick.paper_id), pick)
    query = select(*_PICK_COLUMNS).where(picks.c.curator == curator)
    old = {
        row.paper_id: Pick(*row)
        for chunk in in_chunks(list(new))
        for row in tx.execute(query.where(picks.c.paper_id.in_(chunk)))
    }
    opposed = {key for key, pick in old.items() if pick.liked != new[key].liked}
    merged = []
    for key, pick in new.items():
        if may_reverse or key not in old:
            merged.append(_merged(old.get(key), pick))
        elif key not in opposed:
            merged.append(_merged(pick, old[key]))
    reversals = len(opposed) if may_reverse else 0
    saved = SavedPicks(len(new) - len(old), len(old) - reversals, reversals)
    return saved, [pick for pick in merged if pick != old.get(pick.paper_id)]


def cap_dates(tx: Transaction, today: date) -> None:
    """Picks dated by a clock that was ahead would be kept from retraining until then."""
    tx.execute(update(picks).where(picks.c.picked_on > today).values(picked_on=today))


def remove_picks(tx: Transaction, curator: str, paper_ids: Sequence[str] | None = None) -> int:
    """Remove these picks, or all of the curator's, and count them."""
    statement = delete(picks).where(picks.c.curator == curator)
    if paper_ids is None:
        return tx.execute(statement).rowcount
    return sum(
        tx.execute(statement.where(picks.c.paper_id.in_(chunk))).rowcount
        for chunk in in_chunks(paper_ids)
    )


def ids_to_look_up(tx: Transaction, curator: str, today: date) -> list[str]:
    """Picks with no whole paper stored, newest first, unless arXiv said today that it has none."""
    denied = exists().where(
        unknown_ids.c.paper_id == picks.c.paper_id, unknown_ids.c.asked_on == today
    )
    query = select(picks.c.paper_id).select_from(_WITH_PAPERS)
    was_pruned = (papers.c.abstract == "") & (papers.c.day <= pruned_through(tx))
    query = query.where(picks.c.curator == curator, papers.c.id.is_(None) | was_pruned, ~denied)
    return list(tx.scalars(query.order_by(picks.c.paper_id.desc())))


def note_unknown(tx: Transaction, paper_ids: Sequence[str], today: date) -> None:
    if paper_ids:
        statement = upsert(tx, unknown_ids).on_conflict_do_update(
            index_elements=[unknown_ids.c.paper_id], set_={"asked_on": today}
        )
        tx.execute(statement, [{"paper_id": key, "asked_on": today} for key in paper_ids])


def stored_titles(tx: Transaction) -> Iterator[tuple[str, str]]:
    """Stream every paper's id and title."""
    query = select(papers.c.id, papers.c.title).execution_options(yield_per=5000)
    return iter(tx.execute(query))


def _merged(old: Pick | None, new: Pick) -> Pick:
    if old is None or old.liked != new.liked:
        return new
    first_day = min(filter(None, (old.picked_on, new.picked_on)), default=None)
    return replace(new, picked_on=first_day, votes=old.votes if new.votes is None else new.votes)
