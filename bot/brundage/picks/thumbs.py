"""A reader's thumbs. They are picks, so whatever learns from picks learns from them."""

from collections.abc import Sequence

from brundage.config.settings import Settings
from brundage.context import Context
from brundage.domain import Pick
from brundage.errors import InputError
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.database import Transaction
from brundage.store.papers import get_papers
from brundage.store.picks import curators, picks_of, remove_picks, save_picks
from brundage.store.state import remember
from brundage.text.cleaning import one_line


def thumbs_curator(tx: Transaction, settings: Settings, feed_name: str) -> str:
    """Whose picks a feed's thumbs are.

    They join the model's picks only if the model is this feed's alone. Otherwise one reader's
    thumbs would change another's feed, or the public one.
    """
    feed = settings.feeds[feed_name]
    if feed.topic:
        return feed_name
    apart, known = f"{feed_name}.thumbs", curators(tx)
    users = [each for each in settings.feeds.values() if each.model == feed.model]
    is_own = len(users) == 1 and feed.model in known and feed.model not in SHIPPED_NAMES
    return feed.model if is_own and apart not in known else apart


def thumbs_of(tx: Transaction, settings: Settings, feed_name: str) -> list[Pick]:
    """Newest first."""
    picks = picks_of(tx, thumbs_curator(tx, settings, feed_name))
    return sorted(picks, key=lambda pick: (str(pick.picked_on or ""), pick.paper_id), reverse=True)


def rejected_ids(tx: Transaction, settings: Settings, feed_name: str, model: str) -> set[str]:
    """What the reader rejected, and what the model's curator did unless the reader likes it."""
    liked = {} if settings.feeds[feed_name].topic else _by_id(picks_of(tx, model))
    liked |= _by_id(thumbs_of(tx, settings, feed_name))
    return {paper_id for paper_id, is_liked in liked.items() if not is_liked}


def give_thumbs(
    context: Context, feed_name: str, paper_ids: Sequence[str], liked: bool | None
) -> None:
    """`liked=None` takes the papers' thumbs back."""
    today = context.clock.now().date()
    with context.db.write() as tx:
        if unknown := set(paper_ids) - get_papers(tx, map(one_line, paper_ids)).keys():
            raise InputError(f"No paper {min(unknown)} is stored. Check the id.")
        curator = thumbs_curator(tx, context.settings, feed_name)
        if liked is None:
            remove_picks(tx, curator, paper_ids)
        else:
            save_picks(tx, curator, [Pick(paper_id, today, liked) for paper_id in paper_ids])
        if curator == context.settings.feeds[feed_name].model:
            remember(tx, new_thumbs_key(curator), True)


def new_thumbs_key(curator: str) -> str:
    """The key in `state` that is set while the curator's model has thumbs to learn from."""
    return f"new thumbs of {curator}"


def _by_id(picks: Sequence[Pick]) -> dict[str, bool]:
    return {pick.paper_id: pick.liked for pick in picks}
