"""Writing the site: what is public, read from the database and handed to the pages."""

import logging
from contextlib import suppress
from pathlib import Path

from brundage.config.feeds import FeedSettings
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.domain import DailyEdition, Verdict, WeeklyEdition
from brundage.errors import InputError
from brundage.models.hit_rate import track_record
from brundage.models.registry import load_card
from brundage.scoring.card import Card
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.site.addresses import feed_section
from brundage.site.content import Content, Day, Feed, Week
from brundage.site.folder import Changes, lock_folder, update_folder
from brundage.site.pages import site_files
from brundage.store.editions import Kind, StoredEdition, find_editions
from brundage.store.site import withheld_editions
from brundage.trends.long_view_cache import long_view

log = logging.getLogger(__name__)


def write_site(context: Context, folder: Path) -> Changes:
    """Write the pages that have changed, and remove those that are no longer public."""
    # Read under the lock too, so that a slow writer cannot put back what a later one removed.
    with lock_folder(folder):
        return update_folder(folder, site_files(_content(context)))


def public_feeds(settings: Settings) -> list[str]:
    """A feed shows what someone reads, so it stays off the site unless it is public already."""

    def is_public(feed: FeedSettings) -> bool:
        if feed.on_site is not None:
            return feed.on_site
        posts_in_public = any(settings.all_channels[name].is_public for name in feed.channels)
        return posts_in_public or not settings.has_own_feeds

    return [name for name, feed in settings.feeds.items() if is_public(feed)]


def log_feeds_left_off(settings: Settings) -> None:
    """Say why a feed is missing from the site, unless the config says so itself."""
    public = public_feeds(settings)
    for name, feed in settings.feeds.items():
        if name not in public and feed.on_site is None:
            log.info(
                "The feed %s is left off the site, as it posts to no public network. "
                "To show it, set on_site = true under [feeds.%s].",
                name,
                name,
            )


def _content(context: Context) -> Content:
    names = public_feeds(context.settings)
    feeds = tuple(_feed(context, name) for name in names)
    return Content(context.settings.site, feeds, _weeks(context, names), long_view(context))


def _feed(context: Context, name: str) -> Feed:
    feed = context.settings.feeds[name]
    days = tuple(
        Day.of(stored.edition, stored.created_at, context.settings.site.near_misses)
        for stored in _published(context, name, "daily")
        if isinstance(stored.edition, DailyEdition) and _may_show(context.settings, stored.edition)
    )
    title = feed.title or ("Daily picks" if name == "main" else name)
    return Feed(feed_section(name, title), days, track_record(context, name), _card(context, feed))


def _may_show(settings: Settings, edition: DailyEdition) -> bool:
    if not edition.chosen and any(entry.verdict is Verdict.DROPPED for entry in edition.entries):
        return False
    # If the config is missing, a private feed named "main" must not be taken for the default feed.
    return settings.has_own_feeds or edition.model in SHIPPED_NAMES


def _weeks(context: Context, feeds: list[str]) -> tuple[Week, ...]:
    """Feeds share a week's buzzwords, so the first feed's edition stands for all."""
    weeks = {
        stored.edition.day: Week(stored.edition, stored.created_at)
        for feed in reversed(feeds)
        for stored in _published(context, feed, "weekly")
        if isinstance(stored.edition, WeeklyEdition)
    }
    return tuple(weeks[day] for day in sorted(weeks, reverse=True))


def _published(context: Context, feed: str, kind: Kind) -> list[StoredEdition]:
    with context.db.read() as tx:
        released = find_editions(tx, feed=feed, kind=kind, awaiting_approval=False)
        withheld = withheld_editions(tx)
    return [stored for stored in released if stored.id not in withheld]


def _card(context: Context, feed: FeedSettings) -> Card | None:
    with suppress(InputError):  # The model has yet to be trained.
        return None if feed.topic else load_card(context, feed.model)
    return None
