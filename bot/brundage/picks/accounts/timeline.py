"""Reading an account's posts from the newest back to where the last sync began."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from brundage.domain import Pick
from brundage.picks.accounts.base import Page, Place, SyncError

_MOST_PAGES = 2500


@dataclass(frozen=True)
class Post:
    """Later posts have greater ids. `paper_ids` is empty for a post that must not count."""

    id: str
    day: date | None
    paper_ids: Sequence[str]


# Given (after, before), the posts just below `before`, newest first. Either id may be None.
ReadPosts = Callable[[str | None, str | None], Sequence[Post]]


def timeline_pages(read: ReadPosts, place: Place, first_sync_posts: int) -> Iterator[Page]:
    """The place holds `after`, up to which all is read, and any unfinished walk towards it."""
    if "before" in place:
        place = yield from _walk(read, place, first_sync_posts)
    yield from _walk(read, place, first_sync_posts)


def _walk(read: ReadPosts, place: Place, first_sync_posts: int) -> Generator[Page, None, Place]:
    after, before, newest = place.get("after"), place.get("before"), place.get("newest")
    count = place.get("count", 0)
    for _ in range(_MOST_PAGES):
        older = _below(read(after, before), before)
        if not older and before and "before" not in place:
            # The end, or a page that is empty by mistake: the next sync asks for it once more.
            return place
        posts = _above(older, after)
        picks = [Pick(paper_id, post.day) for post in posts for paper_id in post.paper_ids]
        newest = newest or max((post.id for post in posts), key=_rank, default=after)
        count += len(posts)
        if not posts or len(posts) < len(older) or (not after and count >= first_sync_posts):
            yield Page(picks, done := {"after": newest})
            return done
        before = posts[-1].id
        yield Page(picks, {"after": after, "before": before, "newest": newest, "count": count})
    raise SyncError(f"it has over {_MOST_PAGES:,} new pages; the next sync goes on from here")


def _below(posts: Sequence[Post], before: str | None) -> Sequence[Post]:
    """A server that doesn't page sends the same posts again."""
    ids = [post.id for post in posts]
    return posts[ids.index(before) + 1 :] if before in ids else posts


def _above(posts: Sequence[Post], after: str | None) -> list[Post]:
    """By id, since `after` may be deleted. By position too: snac's ids count only seconds."""
    position = next((n for n, post in enumerate(posts) if post.id == after), 0)
    return [p for n, p in enumerate(posts) if n < position or _rank(p.id) > _rank(after or "")]


def _rank(post_id: str) -> tuple[int, str]:
    return len(post_id), post_id
