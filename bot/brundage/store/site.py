"""Which editions the operator has not let out."""

from sqlalchemy import exists, select

from brundage.store.database import Transaction
from brundage.store.tables.editions import editions
from brundage.store.tables.outbox import posts


def withheld_editions(tx: Transaction) -> set[int]:
    """Those that await approval or were turned down.

    Feeds share a week's buzzwords, and a feed whose channels another has served gets a copy with
    no posts. Nobody is asked to approve that copy, so it waits with the others.
    """
    is_withheld = editions.c.awaiting_approval | editions.c.turned_down
    is_weekly = editions.c.kind == "weekly"
    weeks = select(editions.c.day).where(is_weekly, is_withheld).correlate(None)
    has_posts = exists().where(posts.c.edition_id == editions.c.id)
    is_silent_copy = is_weekly & editions.c.day.in_(weeks) & ~has_posts
    return set(tx.scalars(select(editions.c.id).where(is_withheld | is_silent_copy)))
