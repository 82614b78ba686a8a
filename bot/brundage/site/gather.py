"""Reading what is public from the database."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache, partial

from brundage.config.audience import public_feeds
from brundage.context import Context
from brundage.domain import DailyEdition, Edition, Verdict, WeeklyEdition
from brundage.errors import InputError
from brundage.models.hit_rate import hit_rate_history
from brundage.models.registry import load_card
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.site.addresses import BUZZWORDS, feed_section, own_buzzwords
from brundage.site.content import Content, Day, Days, Feed, Weeks
from brundage.site.publicity import curator_of, topic_of
from brundage.store.channels import CLOCK_SKEW
from brundage.store.editions import Kind, get_edition
from brundage.store.site import (
    Outline,
    days_with_own_categories,
    published_outlines,
    weeks_without_papers,
)
from brundage.trends.growth import growth
from brundage.trends.term_records import curves_key, lack_curves, term_records

# Papers that the operator dropped or barred are left out, as that choice is private.
_NEAR_MISSES = (Verdict.BELOW_THRESHOLD, Verdict.NO_ROOM, Verdict.TOO_SIMILAR)
_EDITIONS_KEPT_IN_MEMORY = 300
_ALL_CATEGORIES = curves_key((), ())


def gather(context: Context) -> Content:
    names = public_feeds(context.settings)
    weekly = {name: _outlines(context, name, "weekly") for name in names}
    feeds: dict[str, Feed] = {}
    weeks: list[Weeks] = []
    for group in _feeds_that_read_alike(context, weekly):
        buzzwords_of = group[0] if weeks else None
        feeds |= {name: _feed(context, name, buzzwords_of) for name in group}
        weeks.append(_weeks(context, feeds[group[0]], [weekly[name] for name in group]))
    remembered = lru_cache(_EDITIONS_KEPT_IN_MEMORY)
    return Content(
        context.settings.site,
        [_days(context, name, feeds[name]) for name in names],
        weeks,
        growth(context),
        remembered(partial(_read_day, context)),
        remembered(partial(_read_week, context)),
    )


def _outlines(context: Context, feed: str, kind: Kind, hits_of: str | None = None) -> list[Outline]:
    with context.db.read() as tx:
        stored = published_outlines(tx, feed, kind, hits_of)
        outlines = [_not_in_the_future(outline, kind, context.clock.now()) for outline in stored]
        if context.settings.has_own_feeds:
            return outlines
        # If the config is missing, a private feed named "main" must not pass for the default feed.
        if kind == "daily":
            return [outline for outline in outlines if outline.model in SHIPPED_NAMES]
        private = days_with_own_categories(tx, feed)
    return [outline for outline in outlines if outline.day not in private]


def _not_in_the_future(outline: Outline, kind: Kind, now: datetime) -> Outline:
    """An edition made while the clock was ahead would pin its Atom feed's time until then."""
    if outline.made_at <= now + CLOCK_SKEW:
        return outline
    due = outline.day + timedelta(weeks=1 if kind == "weekly" else 0)
    return replace(outline, made_at=datetime.combine(due, time(tzinfo=UTC)))


def _feeds_that_read_alike(context: Context, weekly: dict[str, list[Outline]]) -> list[list[str]]:
    """The first group has the site's main buzzwords. Feeds with none of their own join it."""
    by_categories: dict[str, list[str]] = {}
    with context.db.read() as tx:
        for name, outlines in weekly.items():
            for latest in weeks_without_papers(tx, outlines[-1:]):
                key = curves_key(latest.categories, latest.never_categories)
                by_categories.setdefault(key, []).append(name)
    feeds = context.settings.feeds
    # A feed that names no categories reads the most, and so speaks for the site.
    main_key = min(
        by_categories,
        key=lambda key: (
            key != _ALL_CATEGORIES,
            all(feeds[name].categories for name in by_categories[key]),
        ),
        default="",
    )
    own = [group for key, group in by_categories.items() if key != main_key]
    main = [name for name in weekly if not any(name in group for group in own)]
    return [main, *own] if main else []


def _feed(context: Context, name: str, buzzwords_of: str | None) -> Feed:
    feeds = context.settings.feeds
    buzzwords = BUZZWORDS
    if buzzwords_of:
        buzzwords = own_buzzwords(feed_section(buzzwords_of, feeds[buzzwords_of].title))
    settings = feeds[name]
    curator = None if settings.topic else curator_of(settings, settings.model)
    return Feed(feed_section(name, settings.title), buzzwords, curator, topic_of(name, settings))


def _days(context: Context, name: str, feed: Feed) -> Days:
    model = context.settings.feeds[name].model
    hits_of = model if feed.curator and feed.curator.shows_hits else None
    outlines = _outlines(context, name, "daily", hits_of)
    if not feed.curator:
        return Days(feed, outlines, None, None)
    card = None
    with suppress(InputError):  # The model has yet to be trained.
        card = load_card(context, model)
    since = _start_of_twelve_months(outlines[-1].day) if outlines else date.max
    return Days(feed, outlines, hit_rate_history(context, name, since), card)


def _start_of_twelve_months(last: date) -> date:
    year, month = divmod(last.year * 12 + last.month - 12, 12)
    return date(year, month + 1, 1) if year else date.min


def _weeks(context: Context, feed: Feed, of_each_feed: Sequence[list[Outline]]) -> Weeks:
    """Of the feeds' copies of a week, the first feed's stands for all."""
    by_day = {outline.day: outline for of_feed in reversed(of_each_feed) for outline in of_feed}
    outlines = [by_day[day] for day in sorted(by_day)]
    with context.db.read() as tx:
        editions = weeks_without_papers(tx, outlines)
        is_just_upgraded = lack_curves(tx, editions)
    if is_just_upgraded:
        from brundage.trends.week import start_curves

        start_curves(context, editions)
    with context.db.read() as tx:
        return Weeks(feed, outlines, editions, term_records(tx, editions))


def _read_day(context: Context, outline: Outline) -> Day:
    edition = _edition(context, outline)
    assert isinstance(edition, DailyEdition)
    # The feed's settings may have changed since. Only a topic is neither trained nor shipped.
    by_topic = edition.model_version is None and edition.model not in SHIPPED_NAMES
    curator = None if by_topic else curator_of(context.settings.feeds[edition.feed], edition.model)
    near_misses = [entry for entry in edition.entries if entry.verdict in _NEAR_MISSES]
    shown = near_misses[: context.settings.site.near_misses]
    return Day(outline, curator, edition.chosen, shown)


def _read_week(context: Context, outline: Outline) -> WeeklyEdition:
    edition = _edition(context, outline)
    assert isinstance(edition, WeeklyEdition)
    return edition


def _edition(context: Context, outline: Outline) -> Edition | None:
    with context.db.read() as tx:
        stored = get_edition(tx, outline.id)
    return stored.edition if stored else None
