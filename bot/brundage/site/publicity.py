"""What the site may tell of whose taste, or which topic, a feed follows."""

from dataclasses import dataclass, replace

from brundage.config.feeds import FeedSettings

_KEYWORDS_SHOWN = 5


@dataclass(frozen=True)
class Curator:
    """A curator as visitors may know them."""

    name: str
    short_name: str
    url: str | None = None
    shows_hits: bool = False


UNNAMED = Curator("an unnamed curator", "its curator")
# Their picks are public already.
_SHIPPED = {
    "daily-papers": Curator(
        "the Hugging Face Daily Papers community",
        "Daily Papers",
        "https://huggingface.co/papers",
        shows_hits=True,
    ),
    "brundage-2017": Curator(
        "Miles Brundage in 2017", "Miles Brundage", "https://x.com/Miles_Brundage", shows_hits=True
    ),
}


def curator_of(feed: FeedSettings, model: str) -> Curator:
    """The feed's settings speak for its present model only, not for those of older editions."""
    curator = _SHIPPED.get(model, UNNAMED)
    if feed.topic or model != feed.model:
        return curator
    if feed.curator_name:
        curator = replace(curator, name=feed.curator_name, short_name=feed.curator_name)
    if feed.curator_url:
        curator = replace(curator, url=feed.curator_url)
    if feed.show_hits is not None:
        curator = replace(curator, shows_hits=feed.show_hits)
    return curator


def topic_of(name: str, feed: FeedSettings) -> str | None:
    """Reasons quote the keywords anyway. The description and the examples stay private."""
    if not feed.topic:
        return None
    return feed.topic.name or ", ".join(feed.topic.keywords[:_KEYWORDS_SHOWN]) or feed.title or name
