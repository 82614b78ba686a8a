"""What retraining asks about a curator's picks, without reading their papers."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import select

from brundage.store.database import Transaction
from brundage.store.tables.papers import papers
from brundage.store.tables.picks import picks


class DatedPick(NamedTuple):
    paper_id: str
    day: date  # The paper's.
    picked_on: date | None
    liked: bool


def dated_picks(tx: Transaction, curator: str) -> list[DatedPick]:
    """Those whose papers are stored, the latest paper first."""
    query = (
        select(picks.c.paper_id, papers.c.day, picks.c.picked_on, picks.c.liked)
        .join_from(picks, papers, papers.c.id == picks.c.paper_id)
        .where(picks.c.curator == curator)
    )
    found = [DatedPick(*row) for row in tx.execute(query)]
    return sorted(found, key=lambda pick: (pick.day, pick.paper_id), reverse=True)
