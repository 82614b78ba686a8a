"""Which feeds anyone may see."""

from brundage.config.settings import Settings


def public_feeds(settings: Settings) -> list[str]:
    """A feed shows what someone reads, so it stays off the site unless it is public already."""

    def is_on_site(name: str) -> bool:
        if (on_site := settings.feeds[name].on_site) is not None:
            return on_site
        return _posts_in_public(settings, name) or not settings.has_own_feeds

    return list(filter(is_on_site, settings.feeds))


def is_private(settings: Settings, feed: str) -> bool:
    """Whether the feed is neither on the site nor on a public network."""
    return feed in settings.feeds and not (
        feed in public_feeds(settings) or _posts_in_public(settings, feed)
    )


def categories_to_show(settings: Settings) -> tuple[str, ...]:
    """Those that may be reported on, if others are polled for a feed that is off the site."""
    own = (each for name in public_feeds(settings) for each in settings.feeds[name].categories)
    shown = {*settings.arxiv.categories, *own}
    return () if shown.issuperset(settings.polled_categories) else tuple(sorted(shown))


def _posts_in_public(settings: Settings, feed: str) -> bool:
    return any(settings.all_channels[name].is_public for name in settings.feeds[feed].channels)
