"""Reading an account's posts from the newest back to where the last sync began."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from brundage.domain import Pick
from brundage.picks.accounts.base import Cursor, Page, SyncError

_MOST_PAGES = 2500


@dataclass(frozen=True)
class Post:
    """Later posts have greater ids. `paper_ids` is empty for a post that must not count."""

    id: str
    day: date | None
    paper_ids: Sequence[str]


# Given (after, before), the posts just below `before`, newest first. Either id may be None.
ReadPosts = Callable[[str | None, str | None], Sequence[Post]]


def timeline_pages(read: ReadPosts, cursor: Cursor, first_sync_posts: int) -> Iterator[Page]:
    """The cursor holds `after`, the newest post of the last whole sync. A sync that was cut short
    also left `before`, the oldest post that it reached, and is finished first."""
    if "before" in cursor:
        cursor = yield from _walk(read, cursor, first_sync_posts)
    yield from _walk(read, cursor, first_sync_posts)


def _walk(read: ReadPosts, cursor: Cursor, first_sync_posts: int) -> Generator[Page, None, Cursor]:
    after, before, newest = cursor.get("after"), cursor.get("before"), cursor.get("newest")
    count = cursor.get("count", 0)
    for _ in range(_MOST_PAGES):
        older = _older_than(read(after, before), before)
        if not older and before and "before" not in cursor:
            # The end, or a page that is empty by mistake: the next sync asks for it once more.
            return cursor
        posts = _newer_than(older, after)
        picks = [Pick(paper_id, post.day) for post in posts for paper_id in post.paper_ids]
        newest = newest or max((post.id for post in posts), key=_id_order, default=after)
        count += len(posts)
        if not posts or len(posts) < len(older) or (not after and count >= first_sync_posts):
            done = {"after": newest}
            yield Page(picks, done)
            return done
        before = posts[-1].id
        yield Page(picks, {"after": after, "before": before, "newest": newest, "count": count})
    raise SyncError(f"it has over {_MOST_PAGES:,} new pages; the next sync goes on from here")


def _older_than(posts: Sequence[Post], before: str | None) -> Sequence[Post]:
    """A server that doesn't page sends the same posts again."""
    ids = [post.id for post in posts]
    return posts[ids.index(before) + 1 :] if before in ids else posts


def _newer_than(posts: Sequence[Post], after: str | None) -> list[Post]:
    """Ids are compared, since the post `after` may be deleted. So are positions, since snac's
    ids do not order the posts of one second."""
    ids = [post.id for post in posts]
    index = ids.index(after) if after in ids else 0
    later = [post for post in posts[index:] if _id_order(post.id) > _id_order(after or "")]
    return [*posts[:index], *later]


def _id_order(post_id: str) -> tuple[int, str]:
    return len(post_id), post_id
