"""Reading categories from OAI-PMH into the store."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain

from brundage.context import Context
from brundage.domain import Paper
from brundage.papers.arxiv.client import open_arxiv
from brundage.papers.arxiv.oai import Page
from brundage.papers.arxiv.records import Submission, listing_days
from brundage.papers.novelty import Harvest, could_be_recent
from brundage.store.papers import save_papers
from brundage.store.state import recall, remember

log = logging.getLogger(__name__)

_FIRST_LOOK_BACKS = (timedelta(days=6), timedelta(days=24), timedelta(days=365))
_ANSWERED_EMPTY = "arxiv.answered_empty"
_MOST_ASKS = 6
_FRESH_REPLY = timedelta(minutes=5)


def harvest_since(context: Context, since: date) -> Harvest:
    """Store what changed in every polled category."""
    found: dict[str, Submission] = {}
    response_times: list[datetime] = []
    for category in context.settings.polled_categories:
        log.debug("Reading %s from arXiv, since %s.", category, since)
        for page, papers in dated_pages(context, category, since):
            response_times.append(page.response_time)
            with context.db.write() as tx:
                save_papers(tx, papers, days_are_estimates=True, knows_withdrawals=True)
            for each in page.submissions:
                if could_be_recent(each.paper.id, page.response_time):
                    # Without its texts, since a long catch-up would hold them all.
                    paper = Paper(
                        each.paper.id, each.paper.day, "", categories=each.paper.categories
                    )
                    found[paper.id] = replace(each, paper=paper)
    return Harvest(list(found.values()), max(response_times), since)


def first_harvest(context: Context, latest_known: date | None) -> Harvest:
    """Only the listing before the newest one shows where the newest begins."""
    now = context.clock.now()
    for look_back in _FIRST_LOOK_BACKS:
        since = min(now.date(), latest_known or date.max) - look_back
        harvest = harvest_since(context, since)
        days = {day for day in listing_days(harvest.submissions, since).values() if day > since}
        if len(days) >= 2 or (harvest.submissions and look_back > _FIRST_LOOK_BACKS[0]):
            break
        now = harvest.now
    return harvest


def dated_pages(
    context: Context, category: str, since: date, token: str | None = None
) -> Iterator[tuple[Page, list[Paper]]]:
    """Each page, and its papers with their days. Pages come in the order of their stamps."""
    stamped_days: set[date] = set()
    for page in _uncached_pages(context, category, since, token):
        stamps = {each.stamp for each in page.submissions if each.stamp}
        first = min(stamps, default=date.max)
        # A day between the earlier pages' stamps and this one's had no listing.
        earlier = [day + timedelta(days=1) for day in stamped_days if day < first]
        days = listing_days(page.submissions, max(earlier, default=first if token else since))
        yield page, [replace(each.paper, day=days[each.paper.id]) for each in page.submissions]
        stamped_days |= stamps


def _uncached_pages(
    context: Context, category: str, since: date, token: str | None
) -> Iterator[Page]:
    """arXiv repeats "no records" until midnight UTC, even once there are some.

    So that answer is believed only for a starting day that has not been asked about today.
    """
    oai, now = open_arxiv(context).oai, context.clock.now()
    key = f"{_ANSWERED_EMPTY}.{category}"
    for ask in range(_MOST_ASKS):
        pages = oai.pages(category, since, token)
        first = next(pages)
        if first.submissions or first.next_token or token:
            return chain([first], pages)
        today = str(first.response_time.date())
        with context.db.write() as tx:
            answered = recall(tx, key)
            if answered and answered["on"] == today:
                since = min(since, date.fromisoformat(answered["since"]))
            remember(tx, key, {"on": today, "since": str(since)})
        # The cache is shared, so an old reply shows that someone else asked about that day.
        if ask > 0 and first.response_time > now - _FRESH_REPLY:
            break
        since -= timedelta(days=2**ask)
    return iter([first])
