"""A feed's thumbs, which are stored as some curator's picks."""

from collections.abc import Sequence

from brundage.config.settings import Settings
from brundage.domain import Pick
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.database import Transaction
from brundage.store.picks import curators, picks_of


def thumbs_curator(tx: Transaction, settings: Settings, feed_name: str) -> str:
    """Whose picks a feed's thumbs are.

    They join the model's picks only if the model is this feed's alone. Otherwise one reader's
    thumbs would change another's feed, or the public one.
    """
    feed = settings.feeds[feed_name]
    if feed.topic:
        return feed_name
    apart, known = thumbs_apart(feed_name), curators(tx)
    users = [each for each in settings.feeds.values() if each.model == feed.model]
    is_own = len(users) == 1 and feed.model in known and feed.model not in SHIPPED_NAMES
    return feed.model if is_own and apart not in known else apart


def thumbs_apart(feed_name: str) -> str:
    return f"{feed_name}.thumbs"


def thumbs_of(tx: Transaction, settings: Settings, feed_name: str) -> list[Pick]:
    """Newest first."""
    picks = picks_of(tx, thumbs_curator(tx, settings, feed_name))
    return sorted(picks, key=lambda pick: (str(pick.picked_on or ""), pick.paper_id), reverse=True)


def rejected_ids(tx: Transaction, settings: Settings, feed_name: str, model: str) -> set[str]:
    """What the reader rejected, and what the model's curator did unless the reader likes it."""
    liked = {} if settings.feeds[feed_name].topic else _by_id(picks_of(tx, model))
    liked |= _by_id(thumbs_of(tx, settings, feed_name))
    return {paper_id for paper_id, is_liked in liked.items() if not is_liked}


def _by_id(picks: Sequence[Pick]) -> dict[str, bool]:
    return {pick.paper_id: pick.liked for pick in picks}
