"""What a month of posting to X will cost."""

from brundage.config.channels import XSettings
from brundage.config.settings import Settings
from brundage.config.templates import placeholders
from brundage.text.lengths import LINK

_LINKS = {"link", "page", "pdf", "code", "project"}
_WEEKS = 52 / 12
_LISTING_DAYS = 5 * _WEEKS


def monthly_bill(settings: Settings, channel: str) -> float:
    """In dollars, if every thread is full and nothing has to be looked up."""
    x, weekly = settings.channels[channel], settings.weekly
    assert isinstance(x, XSettings), "only X charges"

    def price(template: str) -> float:
        links = x.links and not _LINKS.isdisjoint(placeholders(template))
        return x.link_post_price if links or LINK.search(template) else x.post_price

    words, bill = x.templates, 0.0
    feeds = [feed for feed in settings.feeds.values() if channel in feed.channels]
    for feed in feeds:
        bill += _LISTING_DAYS * (price(words.opening) + feed.max_papers * price(words.paper))
        if not feed.topic:
            bill += _LISTING_DAYS * feed.missed_papers * price(words.missed)
    if any(feed.posts_weekly for feed in feeds):
        extras = x.alt_text_price + weekly.imagine * x.post_price
        bill += _WEEKS * (price(words.weekly_opening) + weekly.max_terms * price(words.term))
        bill += _WEEKS * extras
    return bill
