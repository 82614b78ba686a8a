"""A quick look at the whole database, for the service."""

from sqlalchemy import func, select

from brundage.store.database import Transaction
from brundage.store.tables.editions import editions
from brundage.store.tables.models import active_models
from brundage.store.tables.papers import paper_days
from brundage.store.tables.picks import picks


def contents_stamp(tx: Transaction) -> tuple[object, ...]:
    """Changes with the editions, the papers, the picks and the models in use."""
    queries = (
        select(func.count(), func.count().filter(editions.c.awaiting_approval)),
        select(func.sum(paper_days.c.revision)),
        select(func.count(), func.count().filter(picks.c.liked)),
        select(active_models).order_by(active_models.c.name),
    )
    return tuple(tx.execute(query).all() for query in queries)
