"""Whether the daily job has anything to post. The idle service asks, so this imports little."""

from brundage.jobs.context import Context
from brundage.store.arrivals import due_for


def has_due_papers(context: Context) -> bool:
    with context.db.read() as tx:
        return any(due_for(tx, feed) for feed in context.settings.feeds)
