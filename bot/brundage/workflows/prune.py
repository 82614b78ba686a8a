"""Keep the database small, if `database.keep_papers_days` asks for that."""

import logging
from datetime import timedelta

from brundage.context import Context
from brundage.store.arrivals import due_for, latest_listing
from brundage.store.papers import pruned_through
from brundage.store.pruning import give_space_back, prune_papers
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of
from brundage.trends.recount import catch_up_names

log = logging.getLogger(__name__)


def prune(context: Context) -> None:
    """Whole weeks at a time, so that the database is rewritten only once a week."""
    settings = context.settings
    if (days := settings.database.keep_papers_days) is None:
        return
    with context.db.read() as tx:
        # Counted from arXiv's day, so that a clock that is ahead drops nothing early.
        latest, done = latest_listing(tx), pruned_through(tx)
        still_due = [due.first_day for feed in settings.feeds if (due := due_for(tx, feed))]
    if latest is None:
        return
    last = monday_of(min([latest - timedelta(days), *still_due])) - timedelta(days=1)
    if last <= done:
        return
    if any(feed.posts_weekly for feed in settings.feeds.values()):
        catch_up_names(context, monday_of(last))
    topics = [feed.topic for feed in settings.feeds.values() if feed.topic]
    with context.db.write() as tx:
        pruned = prune_papers(tx, last, [key for topic in topics for key in topic.examples])
    if pruned:
        give_space_back(context.db)
        log.info("Dropped the abstracts of %s listed up to %s.", counted(pruned, "paper"), last)
