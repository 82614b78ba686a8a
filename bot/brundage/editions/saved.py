"""The saved paper that a chosen one is closest to."""

from collections.abc import Sequence

from brundage.config.audience import is_private
from brundage.context import Context
from brundage.domain import Paper
from brundage.editions.reasons import Saved
from brundage.scoring.batch import Batch
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.papers import get_papers
from brundage.store.picks import picks_of
from brundage.store.thumbs import thumbs_of

# The latest. Each is read anew for every edition.
_MOST_SAVED = 300
# The cosine of two texts from which they are about the same problem, not only the same field.
_CLOSE = 0.16


def nearest_saved(context: Context, feed: str, papers: Sequence[Paper]) -> list[Saved | None]:
    """For each paper. A feed that others can read never names what its curator saved."""
    saved = _saved(context, feed) if papers and is_private(context.settings, feed) else []
    if not saved:
        return [None] * len(papers)
    batch = Batch([*papers, *(each.paper for each in saved)])
    cosines = batch.similarity(range(len(batch.papers)))[: len(papers), len(papers) :]
    nearest: list[Saved | None] = []
    for paper, row in zip(papers, cosines, strict=True):
        row[[each.paper.id == paper.id for each in saved]] = 0
        nearest.append(saved[int(row.argmax())] if row.max() >= _CLOSE else None)
    return nearest


def _saved(context: Context, name: str) -> list[Saved]:
    settings, feed = context.settings, context.settings.feeds[name]
    how: dict[str, str] = {}
    with context.db.read() as tx:
        if feed.topic:
            how = dict.fromkeys(feed.topic.examples, "one of your examples")
        elif feed.model not in SHIPPED_NAMES:
            picks = sorted(picks_of(tx, feed.model), key=lambda pick: str(pick.picked_on or ""))
            liked = [pick.paper_id for pick in picks if pick.liked]
            how = dict.fromkeys(liked, _how_picked(context, feed.model))
        for thumb in reversed(thumbs_of(tx, settings, name)):
            if thumb.liked:
                how.setdefault(thumb.paper_id, "which you liked")
        papers = get_papers(tx, list(how)[-_MOST_SAVED:])
    return [Saved(paper, how[paper_id]) for paper_id, paper in sorted(papers.items())]


def _how_picked(context: Context, curator: str) -> str:
    """A followed account's picks are somebody else's."""
    own = context.settings.curators.get(curator)
    is_followed = own and any((own.daily_papers, own.mastodon, own.bluesky, own.x, own.feeds))
    return "an earlier pick" if is_followed else "which you saved"
