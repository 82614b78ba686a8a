"""When the daily job has work. The idle service asks, so this imports little."""

from brundage.context import Context
from brundage.store.arrivals import due_for

# The state key of the time, in seconds since the epoch, until which arXiv asked for a pause.
PAUSED_UNTIL = "arxiv.paused_until"


def has_due_papers(context: Context) -> bool:
    """Whether a feed has an edition to make, or will have once the listing stops growing."""
    with context.db.read() as tx:
        return any(due_for(tx, feed, even_if_growing=True) for feed in context.settings.feeds)
