"""Store papers from arXiv since a day. This never causes a post."""

import logging
from datetime import date

from brundage.context import Context
from brundage.errors import ArxivError, InputError
from brundage.papers.arxiv.transport import RequestRejected
from brundage.papers.harvest import dated_pages
from brundage.progress import progress
from brundage.store.papers import Saved, save_papers
from brundage.store.state import forget, recall, remember
from brundage.trends.term_counts import refresh_term_counts

log = logging.getLogger(__name__)

_CURSOR = "backfill.place"  # The key under which databases already hold it.
_FINISHED = ""


def backfill(context: Context, since: date) -> Saved:
    """Each page is stored together with its cursor, so the same call resumes after any stop."""
    if since > context.clock.now().date():
        raise InputError(f"--since {since} is in the future.")
    with context.db.read() as tx:
        cursor = recall(tx, _CURSOR)
    tokens: dict[str, str] = cursor["tokens"] if cursor and cursor["since"] == str(since) else {}
    if tokens:
        log.info("Resuming the backfill since %s.", since)
    saved = Saved()
    try:
        for category in context.settings.polled_categories:
            if tokens.get(category) == _FINISHED:
                continue
            log.info("Fetching %s since %s, up to 2,500 papers a request.", category, since)
            with progress(f"Fetching {category}") as advance:
                for page, papers in dated_pages(context, category, since, tokens.get(category)):
                    tokens[category] = page.next_token or _FINISHED
                    with context.db.write() as tx:
                        saved += save_papers(
                            tx, papers, days_are_estimates=True, knows_withdrawals=True
                        )
                        remember(tx, _CURSOR, {"since": str(since), "tokens": tokens})
                    advance(len(papers))
    except RequestRejected:
        raise  # Trying again would not help.
    except ArxivError as failure:
        failure.args = (f"{failure} `brundage backfill --since {since}` resumes from here.",)
        raise
    with context.db.write() as tx:
        forget(tx, _CURSOR)
    refresh_term_counts(context)
    return saved
