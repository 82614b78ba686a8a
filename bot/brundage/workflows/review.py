"""Approving editions that wait for the operator, whose changes teach the model."""

from collections.abc import Sequence
from dataclasses import replace

from brundage.context import Context
from brundage.domain import DailyEdition, Entry, Paper, Pick, Verdict
from brundage.errors import InputError
from brundage.posting.publish import queue_posts, threads_of
from brundage.posting.renames import present_name
from brundage.store.database import Transaction
from brundage.store.editions import (
    StoredEdition,
    already_chosen,
    find_editions,
    get_edition,
    mark_approved,
    replace_entries,
    turn_down,
)
from brundage.store.outbox import State, change, delete_unapproved_posts, find_posts
from brundage.store.papers import get_papers, save_papers
from brundage.store.picks import save_picks
from brundage.text.mentions import named_ids


def review(
    context: Context,
    edition_id: int | None,
    *,
    drop: Sequence[str] = (),
    add: Sequence[str] = (),
    approve: bool,
) -> StoredEdition:
    """Change a waiting edition, release it, or both. Without an id, it is the only one waiting."""
    dropped, added_ids = _paper_ids(drop), _paper_ids(add)
    with context.db.waiting_for("review", context.clock.sleep):
        with context.db.read() as tx:
            stored = _waiting(tx, edition_id)
            edition, feed = stored.edition, _feed_now(context, tx, stored)
        if dropped or added_ids:
            if not isinstance(edition, DailyEdition):
                raise InputError(f"Edition {stored.id} is a week's buzzwords, and has no papers.")
            added = _scored(context, feed, added_ids) if added_ids else []
            with context.db.read() as tx:
                edition = _with(tx, _without(edition, dropped), added)
        # To the feed's channels as they are now, and with the posts' age counted from now.
        threads = threads_of(context, replace(edition, feed=feed))
        with context.db.write() as tx:
            if isinstance(edition, DailyEdition) and (dropped or added_ids):
                replace_entries(tx, stored.id, edition)
                today = context.clock.now().date()
                labels = [Pick(paper_id, today, liked=False) for paper_id in dropped]
                labels += [Pick(paper_id, today) for paper_id in added_ids]
                save_picks(tx, curator_of(context, replace(edition, feed=feed)), labels)
            if approve:
                mark_approved(tx, stored.id)
            if approve or dropped or added_ids:
                delete_unapproved_posts(tx, stored.id)
                state = State.PENDING if approve else State.REVIEW
                queue_posts(context, tx, stored.id, edition, threads, state)
    return replace(stored, edition=edition, awaiting_approval=not approve)


def discard(context: Context, edition_id: int) -> int | None:
    """Drop a waiting edition whole, which labels nothing. None if it is not waiting."""
    with context.db.waiting_for("review", context.clock.sleep), context.db.write() as tx:
        stored = get_edition(tx, edition_id)
        if not (stored and stored.awaiting_approval):
            return None
        if isinstance(edition := stored.edition, DailyEdition):
            everything = [entry.paper.id for entry in edition.chosen]
            replace_entries(tx, edition_id, _without(edition, everything))
        turn_down(tx, edition_id)
        posts = find_posts(tx, edition_id=edition_id)
        for post in posts:
            change(tx, post, state=State.DROPPED, detail="its edition was not approved")
    return len(posts)


def curator_of(context: Context, edition: DailyEdition) -> str:
    """A topic has no curator, so its labels are kept under the feed's name."""
    return edition.feed if context.settings.feed_named(edition.feed)[1].topic else edition.model


def _feed_now(context: Context, tx: Transaction, stored: StoredEdition) -> str:
    return present_name(tx, context.settings, stored.edition.feed, stored.id)


def _paper_ids(texts: Sequence[str]) -> list[str]:
    for text in texts:
        if not named_ids(text):
            raise InputError(f"{text!r} is not an arXiv id or link.")
    return list(dict.fromkeys(paper_id for text in texts for paper_id in named_ids(text)))


def _scored(context: Context, feed: str, ids: Sequence[str]) -> list[Entry]:
    from brundage.editions.judge import Judges
    from brundage.editions.summaries import Summariser
    from brundage.scoring.batch import Batch

    papers = _papers(context, ids)
    scores = Judges(context).of(context.settings.feed_named(feed)[0]).scorer.scores(Batch(papers))
    added = [
        Entry(paper, score, Verdict.ADDED)
        for paper, score in zip(papers, scores.tolist(), strict=True)
    ]
    return list(Summariser(context.settings.summaries).summarised(added))


def _papers(context: Context, ids: Sequence[str]) -> list[Paper]:
    with context.db.read() as tx:
        found = get_papers(tx, ids)
    if missing := [paper_id for paper_id in ids if paper_id not in found]:
        from brundage.papers.arxiv.client import open_arxiv

        fetched = open_arxiv(context, patient=False).search.look_up(missing)
        with context.db.write() as tx:
            save_papers(tx, fetched, days_are_estimates=True)
            found = get_papers(tx, ids)
    if unknown := set(ids) - found.keys():
        raise InputError(f"arXiv has no paper {min(unknown)}.")
    return [found[paper_id] for paper_id in ids]


def _waiting(tx: Transaction, edition_id: int | None) -> StoredEdition:
    waiting = find_editions(tx, awaiting_approval=True)
    named = [each for each in waiting if edition_id in (None, each.id)]
    if len(named) == 1:
        return named[0]
    if not waiting:
        raise InputError("No edition awaits approval.")
    choices = ", ".join(f"{each.id} ({each.edition.feed}, {each.edition.day})" for each in waiting)
    raise InputError(f"Name one of the editions that await approval: {choices}.")


def _without(edition: DailyEdition, dropped: Sequence[str]) -> DailyEdition:
    if absent := set(dropped) - {entry.paper.id for entry in edition.chosen}:
        raise InputError(f"{min(absent)} is not among this edition's papers.")
    entries = [
        replace(entry, verdict=Verdict.DROPPED) if entry.paper.id in dropped else entry
        for entry in edition.entries
    ]
    return _chosen_first(edition, entries)


def _with(tx: Transaction, edition: DailyEdition, added: Sequence[Entry]) -> DailyEdition:
    ids = [entry.paper.id for entry in added]
    if repeated := already_chosen(tx, edition.feed, ids):
        raise InputError(f"The feed {edition.feed} has chosen {min(repeated)} already.")
    if withdrawn := [entry.paper.id for entry in added if entry.paper.withdrawn]:
        raise InputError(f"{withdrawn[0]} was withdrawn.")
    others = [entry for entry in edition.entries if entry.paper.id not in ids]
    return _chosen_first(edition, [*others, *added])


def _chosen_first(edition: DailyEdition, entries: list[Entry]) -> DailyEdition:
    return replace(edition, entries=tuple(sorted(entries, key=lambda e: not e.verdict.chosen)))
