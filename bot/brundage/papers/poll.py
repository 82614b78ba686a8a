"""Ask arXiv what is new, and look again until the latest listing has stopped growing."""

import logging
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from brundage.context import Context
from brundage.errors import ArxivError, ArxivRefused
from brundage.papers.arxiv.client import open_arxiv
from brundage.papers.arxiv.records import dated
from brundage.papers.arxiv.schedule import HARVESTABLE, latest_listing_day, previous_weekday
from brundage.papers.due import PAUSED_UNTIL
from brundage.papers.harvest import first_harvest, harvest_since
from brundage.papers.novelty import Cursor, Harvest, could_be_recent, find_new
from brundage.papers.settling import Growth, time_to_wait
from brundage.store.arrivals import GROWTH, add_arrivals, add_backdated_arrivals, latest_listing
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.papers import correct_days, save_papers
from brundage.store.state import forget, recall, record_run, remember, runs
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

_CURSOR = "arxiv.cursor"
_BETWEEN_LOOKS = timedelta(minutes=10)
# From a submission on Thursday afternoon to its listing on Monday.
_LONGEST_USUAL_WAIT = timedelta(days=4)


@dataclass(frozen=True)
class _Look:
    """`wait` is how long the latest listing must yet stay as it is; None once it has settled."""

    harvest: Harvest
    arrived: dict[str, date]
    wait: timedelta | None
    oai_failure: ArxivError | None = None


def poll(context: Context, patience: timedelta) -> None:
    """Record the outcome for `status`, and raise ArxivError if neither source had the papers.

    A listing that needs more than `patience` to settle is left for the next poll.
    """
    log.info("Reading %s from arXiv.", ", ".join(context.settings.polled_categories))
    with context.db.write() as tx:
        forget(tx, PAUSED_UNTIL)  # It may have been reckoned by a clock that was ahead.
    look = _look(context, is_first=True)
    give_up_at, arrived = context.clock.now() + patience, dict[str, date]()
    while True:
        arrived |= look.arrived
        with context.db.write() as tx:
            outcome, detail = _outcome(look, arrived, latest_listing(tx))
            record_run(tx, "poll", context.clock.now(), outcome, detail, succeeded=True)
        if look.wait is None:
            break
        pause = min(look.wait, _BETWEEN_LOOKS)
        if context.clock.now() + pause > give_up_at:
            break
        if pause >= timedelta(minutes=1):
            log.info("%s Looking again in %.0f minutes.", detail, pause / timedelta(minutes=1))
        context.clock.sleep(pause.total_seconds())
        look = _look(context, is_first=False)
    log.info("%s", detail, extra={"outcome": outcome, "new": len(arrived)})


def check_arxiv(context: Context) -> str:
    """One small request, of which no paper is stored."""
    settings = context.settings.arxiv
    oai = open_arxiv(context, patient=False).oai
    next(oai.pages(settings.categories[0], context.clock.now().date()))
    return f"OAI-PMH answers at {settings.oai_url}"


def _look(context: Context, is_first: bool) -> _Look:
    try:
        return _look_at_oai(context, is_first)
    except ArxivError as failure:
        log.warning("%s Asking arXiv's search instead.", failure)
        if look := _look_at_search(context, failure):
            return look
        now = context.clock.now()
        with context.db.write() as tx:
            record_run(tx, "poll", now, failure.outcome, str(failure), succeeded=False)
            if isinstance(failure, ArxivRefused) and failure.retry_after:
                remember(tx, PAUSED_UNTIL, now.timestamp() + failure.retry_after)
        failure.args = (f"{failure} Nothing is lost: the next run picks up from here.",)
        raise


def _look_at_oai(context: Context, is_first: bool) -> _Look:
    with context.db.read() as tx:
        cursor, latest = _cursor(context, tx), latest_listing(tx)
    if cursor:
        since = cursor.harvest_from if is_first else previous_weekday(cursor.listed_through)
        harvest = harvest_since(context, since)
    else:
        harvest = first_harvest(context, latest)
    with context.db.write() as tx:
        lock_until_commit(tx, "poll")
        latest = latest_listing(tx)  # Another worker may have polled meanwhile.
        found = find_new(harvest, _cursor(context, tx), latest, context.settings.polled_categories)
        arrived = add_backdated_arrivals(tx, found.backdated)
        # The earlier of two clocks: one that is ahead would date these after their edition.
        arrived |= add_arrivals(tx, found.new, min(context.clock.now(), harvest.now))
        correct_days(tx, arrived)
        if found.cursor:
            remember(tx, _CURSOR, found.cursor.to_json())
        return _Look(harvest, arrived, _note_growth(context, tx, harvest, arrived, latest))


def _look_at_search(context: Context, failure: ArxivError) -> _Look | None:
    """None unless search helps. It misses held papers, so it never moves the cursor."""
    categories = context.settings.polled_categories
    with context.db.read() as tx:
        latest = latest_listing(tx)
    since = datetime.combine(latest - _LONGEST_USUAL_WAIT, time(), UTC) if latest else None
    try:
        search = open_arxiv(context, patient=False).search
        found = search.submitted_since(categories, since)
    except ArxivError as error:
        log.info("Search failed too: %s", error)
        return None
    now = context.clock.now()
    harvest = Harvest([each for each in found if could_be_recent(each.paper.id, now)], now)
    papers = dated(found)
    with context.db.write() as tx:
        lock_until_commit(tx, "poll")
        latest = latest_listing(tx)
        new = find_new(harvest, _cursor(context, tx), latest, categories).new
        save_papers(tx, papers, days_are_estimates=True)
        arrived = add_arrivals(tx, new, now)
        correct_days(tx, arrived)
        shows_growing_listing = recall(tx, GROWTH) and any(p.day == latest for p in papers)
        if not (arrived or shows_growing_listing):
            return None
        return _Look(harvest, arrived, _note_growth(context, tx, harvest, arrived, latest), failure)


def _note_growth(
    context: Context,
    tx: Transaction,
    harvest: Harvest,
    arrived: dict[str, date],
    latest_before: date | None,
) -> timedelta | None:
    """Hold back or release the latest listing, and return the wait that is left."""
    now, settings = context.clock.now(), context.settings.arxiv
    stored, latest = recall(tx, GROWTH), latest_listing(tx)
    if settings.settle_minutes and latest and (stored or latest != latest_before):
        if has_grown := latest in arrived.values():
            last_poll = runs(tx).get("poll")
            growth = Growth.noticed(latest, now, last_poll.succeeded_at if last_poll else None)
        else:
            growth = Growth.from_json(stored, now)
        wait = time_to_wait(growth, harvest, now, settings)
        if has_grown or wait > timedelta(0):
            remember(tx, GROWTH, growth.to_json())
            return max(wait, timedelta(0))
    forget(tx, GROWTH)
    return None


def _cursor(context: Context, tx: Transaction) -> Cursor | None:
    stored = recall(tx, _CURSOR)
    return Cursor.from_json(stored, context.settings.arxiv.categories) if stored else None


def _outcome(look: _Look, arrived: dict[str, date], latest: date | None) -> tuple[str, str]:
    found = _found(arrived) if arrived else "Nothing new."
    if look.wait is not None:
        return "growing", f"{found} arXiv may still be adding to the listing of {latest}."
    if failure := look.oai_failure:
        return "second-source", f"{found} Search was asked, because OAI-PMH failed: {failure}"
    if arrived:
        return "new", found
    expected = latest_listing_day(look.harvest.now, HARVESTABLE)
    if latest and latest >= expected:
        return "up-to-date", f"Nothing new: no announcement since the listing of {latest}."
    return "no-announcement", f"No announcement for {expected}: arXiv is on holiday, or late."


def _found(arrived: dict[str, date]) -> str:
    first, last = min(arrived.values()), max(arrived.values())
    days = f"on {last}" if first == last else f"from {first} to {last}"
    return f"Found {counted(len(arrived), 'new paper')}, listed {days}."
