"""Curators' picks."""

from collections.abc import Iterable

from sqlalchemy import func, select

from brundage.domain import Pick
from brundage.store.database import Transaction, put
from brundage.store.tables.picks import picks


def picks_of(tx: Transaction, curator: str) -> list[Pick]:
    query = select(picks.c.paper_id, picks.c.picked_on, picks.c.liked)
    rows = tx.execute(query.where(picks.c.curator == curator).order_by(picks.c.paper_id))
    return [Pick(*row) for row in rows]


def curators(tx: Transaction) -> dict[str, int]:
    """Each curator's number of picks."""
    query = select(picks.c.curator, func.count()).group_by(picks.c.curator)
    return dict(tx.execute(query.order_by(picks.c.curator)).all())


def save_picks(tx: Transaction, curator: str, incoming: Iterable[Pick]) -> None:
    for pick in incoming:
        put(
            tx,
            picks,
            curator=curator,
            paper_id=pick.paper_id,
            picked_on=pick.picked_on,
            liked=pick.liked,
        )
