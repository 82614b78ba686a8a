"""Find the week's rising buzzwords and post them."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from statistics import median

from brundage.config.audience import is_private
from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.domain import Buzzword, Image, TermState, WeeklyEdition
from brundage.editions.examples import ExampleScorer
from brundage.posting.report import DeliveryProblem
from brundage.store.editions import find_editions
from brundage.store.papers import papers_per_day
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of, sunday_of, weeks_before
from brundage.trends.due import last_complete_week, settle, weeks_due
from brundage.trends.growth import refresh_growth
from brundage.trends.history import LATEST_WEEKS, THIN_SHARE, WEEKS_NEEDED, History
from brundage.trends.term_records import curves_key
from brundage.trends.week import find_buzzwords, histories_with, save_curves, title_history

log = logging.getLogger(__name__)

_NO_FEED = "The week of %s was not posted: set weekly = true for the feeds that should have it."


def run_weekly(
    context: Context, day: date | None = None, only: str | None = None
) -> tuple[list[WeeklyEdition], list[DeliveryProblem]]:
    """Post the buzzwords of the week that holds `day`, or of each complete week that is due.

    Returns the last week's editions: one for each set of categories that has enough history.
    With them comes whatever kept posts from going out.
    """
    from brundage.posting.deliver import deliver
    from brundage.posting.renamed_feeds import follow_renamed_feeds

    follow_renamed_feeds(context)
    with context.db.waiting_for("weekly", context.clock.sleep):
        if day or only:
            editions = _publish_week(context, _week_of(context, day), only)
        else:
            editions = _publish_due_weeks(context)
    problems = deliver(context).problems
    if not day:
        refresh_growth(context, if_old=True)
    return editions, problems


def buzzwords_of(context: Context, day: date | None, only: str | None) -> list[WeeklyEdition]:
    """What the week's editions hold, or would hold. Nothing is stored or posted."""
    week, groups = _week_of(context, day), _feeds_that_read_alike(context, only)
    editions = (_edition(context, feeds, week, keep_curves=False) for feeds in groups)
    return [edition for edition in editions if edition]


def preview_weekly(context: Context, edition: WeeklyEdition) -> None:
    from brundage.posting.publish import channels_for, preview

    if edition.buzzwords or channels_for(context, edition):
        preview(context, edition, chart_of(edition))
    else:
        log.info("The week of %s has no buzzwords, so nothing would be posted.", edition.day)


def chart_of(edition: WeeklyEdition) -> Image | None:
    if not edition.buzzwords:
        return None
    from brundage.trends.weekly_chart import weekly_chart

    return weekly_chart(edition)


def _week_of(context: Context, day: date | None) -> date:
    return monday_of(day) if day else last_complete_week(context)


def _publish_due_weeks(context: Context) -> list[WeeklyEdition]:
    due = weeks_due(context) if _weekly_feeds(context) else []
    if not due:
        return _publish_week(context, last_complete_week(context))
    if not _editions(context, due[-1], due[-1]) and _lacks_history(context, due[-1]):
        _fetch_history(context, due[0])
    for week in due:
        editions = _publish_week(context, week)
        settle(context, week)
    return editions


def _publish_week(context: Context, week: date, only: str | None = None) -> list[WeeklyEdition]:
    editions = []
    for feeds in _feeds_that_read_alike(context, only):
        is_wanted = feeds[0] in _weekly_feeds(context)
        if not (edition := _edition(context, feeds, week, keep_curves=is_wanted)):
            continue
        editions.append(edition)
        if is_wanted:
            _publish(context, edition, feeds)
        else:
            log.info(_NO_FEED, week)
    return editions


def _publish(context: Context, edition: WeeklyEdition, feeds: Sequence[str]) -> None:
    from brundage.posting.publish import publish

    made = _editions(context, edition.day, edition.day)
    waiting = [name for name in feeds if name not in {other.feed for other in made}]
    if not waiting:
        log.info("The week of %s is posted already.", edition.day)
        return
    image = chart_of(edition)
    for name in waiting:
        publish(context, replace(edition, feed=name), image)
    log.info("The week of %s has %s.", edition.day, counted(len(edition.buzzwords), "buzzword"))


def _edition(
    context: Context, feeds: Sequence[str], week: date, *, keep_curves: bool
) -> WeeklyEdition | None:
    """The edition that these feeds share. Nothing later than the week is looked at."""
    # A private feed's taste and former fields must not shape what a public one posts.
    lead = min(feeds, key=lambda name: is_private(context.settings, name))
    feed = context.settings.feed_rules(lead)
    earlier = [
        edition
        for edition in _editions(context, date.min, week)
        if edition.feed == lead or _categories(edition) == _categories(feed)
    ]
    if made := [edition for edition in earlier if edition.day == week]:
        return made[0] if made[0].feed in feeds else replace(made[0], feed=feeds[0])
    titles = title_history(context, feed, week)
    if not titles.is_enough:
        log.warning("%s", _too_little(titles, feed.categories))
        return None
    histories = histories_with(context, feed, titles)
    buzzwords = find_buzzwords(context, histories, earlier, ExampleScorer(context, lead))
    edition = WeeklyEdition(
        feeds[0],
        week,
        int(titles.papers[0]),
        buzzwords,
        _imagined_title(context, feed, week, buzzwords),
        feed.categories,
        feed.never_categories,
        titles.main_categories(),
        weeks_before(week, max(titles.ages)),
    )
    if keep_curves:
        save_curves(context, histories, [*earlier, edition])
    return edition


def _weekly_feeds(context: Context) -> list[str]:
    return [name for name, feed in context.settings.feeds.items() if feed.posts_weekly]


def _feeds_that_read_alike(context: Context, only: str | None = None) -> list[list[str]]:
    """Feeds with the same categories share their buzzwords. With none to post, the first feed."""
    settings = context.settings
    groups = defaultdict(list)
    for name in (not only and _weekly_feeds(context)) or [settings.feed_named(only)[0]]:
        groups[_categories(settings.feed_rules(name))].append(name)
    return list(groups.values())


def _categories(reader: FeedSettings | WeeklyEdition) -> str:
    return curves_key(reader.categories, reader.never_categories)


def _editions(context: Context, first: date, last: date) -> list[WeeklyEdition]:
    with context.db.read() as tx:
        stored = find_editions(tx, kind="weekly", first=first, last=last)
    return [each.edition for each in stored if isinstance(each.edition, WeeklyEdition)]


def _lacks_history(context: Context, week: date) -> bool:
    """On a new install every past week is thin alike; only the days polled since can show it."""
    history = title_history(context, FeedSettings(), week)
    with context.db.read() as tx:
        since = papers_per_day(tx, sunday_of(week) + timedelta(1), context.clock.now().date())
    full_week = 5 * median(since.values()) if since else 0
    return not history.is_enough or bool(history.papers[0] < THIN_SHARE * full_week)


def _fetch_history(context: Context, week: date) -> None:
    from brundage.workflows.backfill import backfill

    log.info("Buzzwords need history, so the last %d weeks are fetched first.", LATEST_WEEKS)
    backfill(context, weeks_before(week, LATEST_WEEKS))


def _too_little(history: History, categories: Sequence[str]) -> str:
    where = f" in {', '.join(categories)}" if categories else ""
    lack = (
        f"they need {WEEKS_NEEDED} recent weeks of papers, and {history.stocked_weeks} are stored"
        if 0 in history.ages
        else "too few of its papers are stored"
    )
    return (
        f"No buzzwords{where} for the week of {history.week}: {lack}. Fetch the history with "
        f"`brundage backfill --since {weeks_before(history.week, LATEST_WEEKS)}`, or import it."
    )


def _imagined_title(
    context: Context, feed: FeedSettings, week: date, buzzwords: Sequence[Buzzword]
) -> str | None:
    rising = [each.term for each in buzzwords if each.state is not TermState.COOLED]
    if not (context.settings.weekly.imagine and rising):
        return None
    from brundage.trends.imagine.make_up import title_on

    return title_on(context, feed, rising, week)
