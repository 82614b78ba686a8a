"""What the private pages show, read from the database. No model is loaded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from brundage.config.settings import Settings
from brundage.domain import DailyEdition, Entry, Paper, Verdict
from brundage.editions.select import ruling
from brundage.editions.steering import steering_of
from brundage.editions.summaries import authors_sentence
from brundage.store.database import Transaction
from brundage.store.editions import get_edition
from brundage.store.papers import get_papers
from brundage.store.reading import ranking_of
from brundage.store.references import is_work, references_of
from brundage.store.thumbs import thumbs_curator, thumbs_of

PAPERS_A_PAGE = 30
_PAPERS_A_QUERY = 100


@dataclass(frozen=True)
class Item:
    """`liked` is None without a thumb. Only an edition's best papers have an `entry`."""

    position: int
    paper: Paper
    liked: bool | None
    entry: Entry | None = None

    @property
    def summary(self) -> str:
        return (self.entry and self.entry.summary) or authors_sentence(self.paper)

    @property
    def reason(self) -> str:
        return (self.entry.private_reason or self.entry.reason) if self.entry else ""


@dataclass(frozen=True)
class Page:
    """Some of a list of `total` papers. `rest` says where the next page starts."""

    items: Sequence[Item]
    total: int
    rest: int | None


def day_page(
    tx: Transaction, settings: Settings, edition_id: int, start: int, undoable: str | None
) -> tuple[DailyEdition, Page]:
    """The edition's papers and then all others, best first, without the rejected and the muted.

    `undoable` was rejected just now, and stays as a line from which that can be undone.
    """
    stored = get_edition(tx, edition_id)
    assert stored
    assert isinstance(stored.edition, DailyEdition)
    edition, feed = stored.edition, stored.edition.feed
    entries = {entry.paper.id: entry for entry in edition.entries}
    chosen = [entry.paper.id for entry in edition.chosen]
    ids = list(dict.fromkeys([*chosen, *(ranking_of(tx, feed, edition.day) or entries)]))
    rules, steering = settings.feed_rules(feed), steering_of(tx, settings, feed)
    thumbs = {pick.paper_id: pick.liked for pick in thumbs_of(tx, settings, feed)}

    def shown() -> Iterator[Item]:
        for position, paper in _stored(tx, ids, start):
            verdict, entry = ruling(paper, rules, steering), entries.get(paper.id)
            is_out = verdict in (Verdict.REJECTED, Verdict.MUTED, Verdict.NEVER)
            if not is_out or (paper.id == undoable and thumbs.get(paper.id) is False):
                yield Item(position, paper, thumbs.get(paper.id), entry)

    return edition, _page(shown(), len(ids))


def thumbs_page(tx: Transaction, settings: Settings, feed: str, liked: bool, left: int) -> Page:
    """The last `left` of the liked papers or the rejected, newest first; all if it is 0.

    Pages are counted from the end, which undoing a thumb on an earlier page does not move.
    """
    ids = [pick.paper_id for pick in thumbs_of(tx, settings, feed) if pick.liked == liked]
    start = max(len(ids) - left, 0) if left else 0
    items = (Item(position, paper, liked) for position, paper in _stored(tx, ids, start))
    page = _page(items, len(ids))
    return replace(page, rest=page.rest and len(ids) - page.rest)


def liked_papers(tx: Transaction, settings: Settings, feed: str) -> Iterator[Paper]:
    ids = [pick.paper_id for pick in thumbs_of(tx, settings, feed) if pick.liked]
    return (paper for _, paper in _stored(tx, ids, 0))


def count_liked_works(tx: Transaction, settings: Settings, feed: str) -> int:
    """The entries of the reader's library that teach without being on arXiv."""
    entries = (s.reference for s in references_of(tx, thumbs_curator(tx, settings, feed)))
    return sum(entry.liked and not entry.paper_id and is_work(entry) for entry in entries)


def lone_item(tx: Transaction, settings: Settings, feed: str, paper_id: str) -> Item | None:
    if not (paper := get_papers(tx, [paper_id]).get(paper_id)):
        return None
    thumbs = {pick.paper_id: pick.liked for pick in thumbs_of(tx, settings, feed)}
    return Item(0, paper, thumbs.get(paper_id))


def neighbours(days: Sequence[date], day: date) -> tuple[date | None, date | None]:
    """The day before and the day after."""
    earlier = max((other for other in days if other < day), default=None)
    return earlier, min((other for other in days if other > day), default=None)


def _stored(tx: Transaction, ids: Sequence[str], start: int) -> Iterator[tuple[int, Paper]]:
    """Each paper with its position, read only as far as the caller goes."""
    for first in range(start, len(ids), _PAPERS_A_QUERY):
        some = ids[first : first + _PAPERS_A_QUERY]
        papers = get_papers(tx, some)
        for position, paper_id in enumerate(some, first):
            if paper_id in papers:
                yield position, papers[paper_id]


def _page(items: Iterator[Item], total: int) -> Page:
    shown, following = list(islice(items, PAPERS_A_PAGE)), next(items, None)
    return Page(shown, total, following.position if following else None)
