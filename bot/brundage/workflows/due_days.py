"""Which days' papers each feed has yet to choose from."""

from collections import defaultdict

from brundage.context import Context
from brundage.posting.catch_up import days_that_end_an_edition
from brundage.posting.renames import former_names
from brundage.store.arrivals import (
    Due,
    arrival_days,
    due_for,
    follow_from,
    follows_from,
    inherit_editions,
    inherited_feeds,
    latest_listing,
)
from brundage.store.database import Transaction
from brundage.store.editions import find_editions


def start_new_feeds(context: Context) -> None:
    """Even a dry run marks where a feed starts, so that the real run still finds that day due."""
    with context.db.write() as tx:
        if not (latest := latest_listing(tx)):
            return
        for name in context.settings.feeds:
            former = former_names(tx, context.settings, name)
            if former != inherited_feeds(tx, name):
                inherit_editions(tx, name, former)
            # A renamed feed carries on where it was, also when it takes an old name back.
            own = follows_from(tx, name)
            starts = [follows_from(tx, each) for each in former if own or _ran_lately(tx, each)]
            start = max(filter(None, [own, *starts]), default=latest)
            if start != own:
                follow_from(tx, name, start)


def due_editions(context: Context, feed: str, dry_run: bool) -> list[Due]:
    """One, unless some of its days went out from a database that has been lost since."""
    with context.db.read() as tx:
        due = due_for(tx, feed, even_if_growing=dry_run)
        if not due or dry_run or due.first_day == due.day:
            return [due] if due else []
        # A late paper of an earlier day goes with the first.
        days = {
            key: max(day, due.first_day) for key, day in arrival_days(tx, due.paper_ids).items()
        }
    ends = {due.day, *days_that_end_an_edition(context, feed, sorted(set(days.values())))}
    by_last_day = defaultdict(list)
    for paper_id in due.paper_ids:
        by_last_day[min(end for end in ends if end >= days[paper_id])].append(paper_id)
    return [
        Due(min(days[paper_id] for paper_id in paper_ids), last_day, tuple(paper_ids))
        for last_day, paper_ids in sorted(by_last_day.items())
    ]


def _ran_lately(tx: Transaction, feed: str) -> bool:
    """Whether no other feed has made a later edition."""
    newest, own = (find_editions(tx, feed=each, kind="daily", limit=1)[0] for each in (None, feed))
    return own.edition.day == newest.edition.day
