"""Noting which editions a changed paper stands in, so that the site rereads only those."""

from collections.abc import Sequence

from sqlalchemy import select, update

from brundage.store.database import Transaction, in_chunks
from brundage.store.tables.editions import editions, entries


def revise_editions_of(tx: Transaction, paper_ids: Sequence[str]) -> None:
    revised: set[int] = set()
    for chunk in in_chunks(paper_ids):
        daily = select(entries.c.edition_id).where(entries.c.paper_id.in_(chunk))
        revised.update(tx.scalars(daily))
    changed = set(paper_ids)
    weekly = select(editions.c.id, editions.c.buzzwords).where(editions.c.kind == "weekly")
    for edition_id, stored in tx.execute(weekly):
        if any(changed.intersection(term["examples"]) for term in stored["rises"]):
            revised.add(edition_id)
    for ids in in_chunks(sorted(revised)):
        statement = update(editions).where(editions.c.id.in_(ids))
        tx.execute(statement.values(revision=editions.c.revision + 1))
