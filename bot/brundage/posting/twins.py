"""Mastodon channels of one feed that may be one account, since a token does not say whose it is."""

from brundage.config.channels import MastodonSettings
from brundage.config.settings import Settings


def server_shared_with_twin(settings: Settings, name: str) -> str | None:
    """The channel's server, if one of its feeds posts there with another token too."""
    own = settings.channels.get(name)
    if not isinstance(own, MastodonSettings):
        return None
    feeds = [feed for feed in settings.feeds.values() if name in feed.channels]
    has_twin = any(
        isinstance(other := settings.channels.get(each), MastodonSettings)
        and other.server == own.server
        and other.addresses() != own.addresses()
        for feed in feeds
        for each in feed.channels
    )
    return own.server if has_twin else None
