"""Ask arXiv what is new, and store it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta

from brundage.context import Context
from brundage.errors import ArxivError, ArxivRefused
from brundage.papers.arxiv.client import Arxiv, open_arxiv
from brundage.papers.arxiv.records import Submission, dated
from brundage.papers.arxiv.schedule import HARVESTABLE, earliest_listing_day, latest_listing_day
from brundage.papers.due import PAUSED_UNTIL
from brundage.papers.novelty import Cursor, advanced, may_be_new, new_papers
from brundage.store.arrivals import add_arrivals, latest_listing
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.papers import save_papers
from brundage.store.state import recall, record_run, remember
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

_CURSOR = "arxiv.cursor"
_FIRST_LOOK_BACKS = (timedelta(days=6), timedelta(days=24), timedelta(days=365))
_MOST_SECOND_LOOKS = 3
# From a submission on Thursday afternoon to its listing on Monday.
_LONGEST_USUAL_WAIT = timedelta(days=4)


@dataclass
class _Harvest:
    """What is kept of the pages once their papers are stored: only what may be new."""

    cursor: Cursor | None
    now: datetime  # By arXiv's clock, once it has answered.
    submissions: dict[str, datetime] = field(default_factory=dict)
    newest_day: dict[str, date] = field(default_factory=dict)

    def note(self, category: str, found: Iterable[Submission]) -> None:
        for each in found:
            if may_be_new(each.paper.id, self.cursor, self.now):
                self.submissions[each.paper.id] = each.submitted
                day = earliest_listing_day(each.submitted)
                self.newest_day[category] = max(day, self.newest_day.get(category, day))

    @property
    def newest_of_all(self) -> date | None:
        return max(self.newest_day.values(), default=None)

    def spans_two_announcements(self, since: date) -> bool:
        days = map(earliest_listing_day, self.submissions.values())
        return len({day for day in days if day > since}) >= 2


def poll(context: Context) -> None:
    """Record the outcome for `status`, and raise ArxivError if neither source had the papers."""
    try:
        _poll_oai(context)
    except ArxivError as failure:
        log.warning("%s Asking arXiv's search instead.", failure)
        if _poll_search(context, failure):
            return
        now = context.clock.now()
        with context.db.write() as tx:
            record_run(tx, "poll", now, failure.outcome, str(failure), succeeded=False)
            if isinstance(failure, ArxivRefused) and failure.retry_after:
                remember(tx, PAUSED_UNTIL, now.timestamp() + failure.retry_after)
        failure.args = (f"{failure} Nothing is lost: the next run picks up from here.",)
        raise


def check_arxiv(context: Context) -> str:
    """One small request, of which no paper is stored."""
    settings = context.settings.arxiv
    oai = open_arxiv(context, patient=False).oai
    next(oai.pages(settings.categories[0], context.clock.now().date()))
    return f"OAI-PMH answers at {settings.oai_url}"


def _poll_oai(context: Context) -> None:
    arxiv = open_arxiv(context)
    with context.db.read() as tx:
        harvest, latest = _Harvest(_cursor(tx), context.clock.now()), latest_listing(tx)
    if harvest.cursor:
        _harvest_since(context, arxiv, harvest, harvest.cursor.harvest_from)
    else:
        _harvest_first(context, arxiv, harvest, latest)
    with context.db.write() as tx:
        lock_until_commit(tx, "poll")
        cursor = _cursor(tx)  # Another worker may have polled meanwhile.
        new = new_papers(harvest.submissions, cursor, latest_listing(tx), harvest.now)
        arrived = add_arrivals(tx, new, context.clock.now())
        if cursor := advanced(cursor, new, harvest.now):
            remember(tx, _CURSOR, cursor.to_json())
        outcome, detail = _outcome(arrived, latest_listing(tx), harvest.now)
        record_run(tx, "poll", context.clock.now(), outcome, detail, succeeded=True)
    log.info("%s", detail, extra={"outcome": outcome, "new": len(arrived)})


def _harvest_first(context: Context, arxiv: Arxiv, harvest: _Harvest, latest: date | None) -> None:
    """Only the listing before the newest one shows where the newest begins."""
    for look_back in _FIRST_LOOK_BACKS:
        since = min(harvest.now.date(), latest or date.max) - look_back
        _harvest_since(context, arxiv, harvest, since)
        seen_enough = harvest.submissions and look_back > _FIRST_LOOK_BACKS[0]
        if seen_enough or harvest.spans_two_announcements(since):
            return


def _harvest_since(context: Context, arxiv: Arxiv, harvest: _Harvest, since: date) -> None:
    def read(categories: Sequence[str]) -> None:
        for category in categories:
            log.info("Reading %s from arXiv, since %s.", category, since)
            for page in arxiv.oai.pages(category, since):
                harvest.now = page.response_time
                harvest.note(category, page.submissions)
                with context.db.write() as tx:
                    papers = dated(page.submissions)
                    save_papers(tx, papers, days_are_estimates=True, knows_withdrawals=True)

    categories = context.settings.arxiv.categories
    read(categories)
    # If arXiv announced between two requests, the mark would pass over the papers of the
    # categories that were read before that.
    for _ in range(_MOST_SECOND_LOOKS):
        newest = harvest.newest_of_all
        read([category for category in categories if harvest.newest_day.get(category) != newest])
        if harvest.newest_of_all == newest:
            return


def _poll_search(context: Context, failure: ArxivError) -> bool:
    """Whether search found new papers. It misses held ones, so it never moves the cursor."""
    now = context.clock.now()
    with context.db.read() as tx:
        latest = latest_listing(tx)
    since = datetime.combine(latest - _LONGEST_USUAL_WAIT, time(), UTC) if latest else None
    try:
        search = open_arxiv(context, patient=False).search
        found = search.submitted_since(context.settings.arxiv.categories, since)
    except ArxivError as error:
        log.info("Search failed too: %s", error)
        return False
    with context.db.write() as tx:
        lock_until_commit(tx, "poll")
        submissions = {each.paper.id: each.submitted for each in found}
        new = new_papers(submissions, _cursor(tx), latest_listing(tx), now)
        save_papers(tx, dated(found), days_are_estimates=True)
        if not (arrived := add_arrivals(tx, new, now)):
            return False
        detail = f"{_found(arrived)} They came from search, because OAI-PMH failed: {failure}"
        record_run(tx, "poll", now, "second-source", detail, succeeded=True)
    log.info("%s", detail, extra={"outcome": "second-source", "new": len(arrived)})
    return True


def _cursor(tx: Transaction) -> Cursor | None:
    stored = recall(tx, _CURSOR)
    return Cursor.from_json(stored) if stored else None


def _outcome(arrived: dict[str, date], latest: date | None, now: datetime) -> tuple[str, str]:
    if arrived:
        return "new", _found(arrived)
    expected = latest_listing_day(now, HARVESTABLE)
    if latest and latest >= expected:
        return "up-to-date", f"Nothing new: no announcement since the listing of {latest}."
    return "no-announcement", f"No announcement for {expected}: arXiv is on holiday, or late."


def _found(arrived: dict[str, date]) -> str:
    first, last = min(arrived.values()), max(arrived.values())
    days = f"on {last}" if first == last else f"from {first} to {last}"
    return f"Found {counted(len(arrived), 'new paper')}, listed {days}."
