"""Find the week's rising buzzwords and post them."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from statistics import median

from brundage.context import Context
from brundage.domain import Buzzword, Image, WeeklyEdition
from brundage.store.editions import find_editions
from brundage.store.papers import get_papers, papers_per_day
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of, sunday_of, weeks_before
from brundage.trends.due import last_complete_week, settle, weeks_due
from brundage.trends.growth import refresh_growth
from brundage.trends.history import (
    LATEST_WEEKS,
    PAST_WEEKS,
    THIN_SHARE,
    WEEKS_NEEDED,
    WEEKS_READ,
    History,
)
from brundage.trends.recount import blocks_between, catch_up
from brundage.trends.rises import find_rises

log = logging.getLogger(__name__)

_NO_FEED = "The week of %s was not posted: set weekly = true for the feeds that should have it."


def run_weekly(
    context: Context, day: date | None = None, dry_run: bool = False
) -> WeeklyEdition | None:
    """Post the buzzwords of the week that holds `day`, or of each complete week that is due.

    Returns the last week's edition, or None if there is too little history for one.
    """
    from brundage.posting.deliver import deliver
    from brundage.posting.publish import preview

    if dry_run:
        if edition := buzzwords_of(context, day):
            preview(context, edition, chart_of(edition))
        return edition
    with context.db.waiting_for("weekly", context.clock.sleep):
        edition = _publish_week(context, monday_of(day)) if day else _publish_due_weeks(context)
    deliver(context)
    if not day:
        refresh_growth(context, if_old=True)
    return edition


def buzzwords_of(context: Context, day: date | None = None) -> WeeklyEdition | None:
    """What the week's edition holds, or would hold. Nothing later than the week is looked at."""
    week = monday_of(day) if day else last_complete_week(context)
    if made := _editions(context, week, week):
        return made[0]
    history = _history(context, week)
    if not history.is_enough:
        log.warning("%s", _too_little(history))
        return None
    earlier = _editions(context, weeks_before(week, PAST_WEEKS), weeks_before(week, 1))
    with context.db.read() as tx:
        most = context.settings.weekly.max_terms
        rises = tuple(find_rises(history, partial(get_papers, tx), earlier, most))
    feed = next(iter([*_weekly_feeds(context), *context.settings.feeds]))
    papers_read = int(history.papers[0])
    return WeeklyEdition(feed, week, papers_read, rises, _imagined_title(context, week, rises))


def chart_of(edition: WeeklyEdition) -> Image | None:
    if not edition.buzzwords:
        return None
    from brundage.trends.weekly_chart import weekly_chart

    return weekly_chart(edition)


def _publish_due_weeks(context: Context) -> WeeklyEdition | None:
    due = weeks_due(context) if _weekly_feeds(context) else []
    if not due:
        return _publish_week(context, last_complete_week(context))
    if not _editions(context, due[-1], due[-1]) and _lacks_history(context, due[-1]):
        _fetch_history(context, due[0])
    for week in due:
        edition = _publish_week(context, week)
        settle(context, week)
    return edition


def _publish_week(context: Context, week: date) -> WeeklyEdition | None:
    from brundage.posting.publish import publish

    if not (edition := buzzwords_of(context, week)):
        return None
    served = {made.feed for made in _editions(context, week, week)}
    feeds = _weekly_feeds(context)
    waiting = [name for name in feeds if name not in served]
    if not waiting:
        log.info("The week of %s is posted already." if feeds else _NO_FEED, week)
        return edition
    image = chart_of(edition)
    for name in waiting:
        publish(
            context, replace(edition, feed=name), image, _unserved_channels(context, name, served)
        )
        served.add(name)
    log.info("The week of %s has %s.", week, counted(len(edition.buzzwords), "buzzword"))
    return edition


def _weekly_feeds(context: Context) -> list[str]:
    return [name for name, feed in context.settings.feeds.items() if feed.posts_weekly]


def _unserved_channels(context: Context, name: str, served: set[str]) -> list[str]:
    """Every feed has the same buzzwords, so a channel that several share gets them once."""
    feeds = context.settings.feeds
    taken = {channel for other in served & feeds.keys() for channel in feeds[other].channels}
    return [channel for channel in feeds[name].channels if channel not in taken]


def _editions(context: Context, first: date, last: date) -> list[WeeklyEdition]:
    with context.db.read() as tx:
        stored = find_editions(tx, kind="weekly", first=first, last=last)
    return [each.edition for each in stored if isinstance(each.edition, WeeklyEdition)]


def _history(context: Context, week: date) -> History:
    first = weeks_before(week, WEEKS_READ - 1)
    catch_up(context, "title", first, week)
    with context.db.read() as tx:
        return History(week, blocks_between(tx, "title", first, week))


def _lacks_history(context: Context, week: date) -> bool:
    """On a new install every past week is thin alike; only the days polled since can show it."""
    history = _history(context, week)
    with context.db.read() as tx:
        since = papers_per_day(tx, sunday_of(week) + timedelta(1), context.clock.now().date())
    full_week = 5 * median(since.values()) if since else 0
    return not history.is_enough or bool(history.papers[0] < THIN_SHARE * full_week)


def _fetch_history(context: Context, week: date) -> None:
    from brundage.workflows.backfill import backfill

    log.info("Buzzwords need history, so the last %d weeks are fetched first.", LATEST_WEEKS)
    backfill(context, weeks_before(week, LATEST_WEEKS))


def _too_little(history: History) -> str:
    lack = (
        f"they need {WEEKS_NEEDED} recent weeks of papers, and {history.stocked_weeks} are stored"
        if 0 in history.ages
        else "too few of its papers are stored"
    )
    return (
        f"No buzzwords for the week of {history.week}: {lack}. Fetch the history with "
        f"`brundage backfill --since {weeks_before(history.week, LATEST_WEEKS)}`, or import it."
    )


def _imagined_title(context: Context, week: date, rises: Sequence[Buzzword]) -> str | None:
    if not (context.settings.weekly.imagine and rises):
        return None
    from brundage.trends.imagine.make_up import title_on

    return title_on(context, [rise.term for rise in rises], week)
