"""Writing the site."""

import logging
from pathlib import Path

from brundage.config.audience import public_feeds
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.posting.renamed_feeds import follow_renamed_feeds
from brundage.site.folder import Changes, lock_folder, update_folder
from brundage.site.gather import gather
from brundage.site.pages import site_files
from brundage.site.publicity import UNNAMED, curator_of

log = logging.getLogger(__name__)


def write_site(context: Context, folder: Path) -> Changes:
    """Write the pages that have changed, and remove those that are no longer public."""
    follow_renamed_feeds(context)
    # Read under the lock too, so that a slow writer cannot put back what a later one removed.
    with lock_folder(folder):
        return update_folder(folder, site_files(gather(context)))


def log_feeds_left_off(settings: Settings) -> None:
    """Say why a feed or its curator is missing from the site, and how to show them."""
    public = public_feeds(settings)
    for name, feed in settings.feeds.items():
        if name not in public and feed.on_site is None:
            log.info(
                "The feed %s is left off the site, as it posts to no public network. "
                "To show it, set on_site = true under [feeds.%s].",
                name,
                name,
            )
        elif name in public and not feed.topic and curator_of(feed, feed.model) == UNNAMED:
            log.info(
                "The site does not say whose taste the feed %s follows. "
                "To name them, set curator_name under [feeds.%s].",
                name,
                name,
            )
