"""Approving editions that wait for the operator, whose changes teach the model."""

from collections.abc import Sequence
from dataclasses import replace

from brundage.domain import DailyEdition, Entry, Paper, Pick, Verdict
from brundage.errors import InputError
from brundage.jobs.context import Context
from brundage.jobs.publish import queue_posts
from brundage.store.database import Transaction, take_turns
from brundage.store.editions import (
    StoredEdition,
    already_chosen,
    find_editions,
    mark_approved,
    replace_entries,
)
from brundage.store.outbox import State, delete_unapproved_posts
from brundage.store.picks import save_picks


def review(
    context: Context,
    edition_id: int | None,
    *,
    dropped: Sequence[str] = (),
    added: Sequence[Paper] = (),
    approve: bool,
) -> StoredEdition:
    """Change a waiting edition, release it, or both. Without an id, it is the only one waiting."""
    with context.db.write() as tx:
        take_turns(tx, "review")
        stored = _waiting(tx, edition_id)
        edition = stored.edition
        if dropped or added:
            if not isinstance(edition, DailyEdition):
                raise InputError(f"Edition {stored.id} is a week's buzzwords, and has no papers.")
            edition = _with(tx, _without(edition, dropped), added)
            replace_entries(tx, stored.id, edition)
            today = context.clock.now().date()
            labels = [Pick(paper_id, today, liked=False) for paper_id in dropped]
            save_picks(tx, edition.model, labels + [Pick(paper.id, today) for paper in added])
        if approve:
            mark_approved(tx, stored.id)
        delete_unapproved_posts(tx, stored.id)
        queue_posts(context, tx, stored.id, edition, State.PENDING if approve else State.REVIEW)
    return replace(stored, edition=edition, awaiting_approval=not approve)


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
    if strangers := set(dropped) - {entry.paper.id for entry in edition.chosen}:
        raise InputError(f"{min(strangers)} is not among this edition's papers.")
    entries = [
        replace(entry, verdict=Verdict.DROPPED) if entry.paper.id in dropped else entry
        for entry in edition.entries
    ]
    return _chosen_first(edition, entries)


def _with(tx: Transaction, edition: DailyEdition, added: Sequence[Paper]) -> DailyEdition:
    if repeated := already_chosen(tx, edition.feed, [paper.id for paper in added]):
        raise InputError(f"The feed {edition.feed} has chosen {min(repeated)} already.")
    entries = {entry.paper.id: entry for entry in edition.entries}
    for paper in added:
        if paper.withdrawn:
            raise InputError(f"{paper.id} was withdrawn.")
        judged = entries.pop(paper.id, None)
        entries[paper.id] = Entry(paper, judged.score if judged else 0, Verdict.ADDED)
    return _chosen_first(edition, list(entries.values()))


def _chosen_first(edition: DailyEdition, entries: list[Entry]) -> DailyEdition:
    return replace(edition, entries=tuple(sorted(entries, key=lambda e: not e.verdict.chosen)))
