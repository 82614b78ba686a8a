"""Finding our messages among an account's posts, which servers hand back reworded."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from brundage.posting.messages import Message
from brundage.text.lengths import LINK

_DAY_OF_AN_OPENING = re.compile(r" [a-z]+day \d\d? [a-z]+ \d{4} ")


@dataclass(frozen=True)
class Seen:
    """A post of the account, as plain text with its links spelled out."""

    id: str
    parent_id: str | None
    text: str
    at: datetime | None = None


@dataclass(frozen=True)
class Recognised:
    """By position in the thread: the ids of posts that are out, and others that must stay in."""

    out: dict[int, str]
    covered: set[int]


def find_sent(message: Message, parent_id: str | None, seen: Sequence[Seen]) -> Seen | None:
    """The parent may have changed since the attempt, so the same words count anywhere."""
    siblings = [post for post in seen if post.parent_id == parent_id]
    same = [post for post in seen if _wording(post.text) == _wording(message.text)]
    return next(iter(_matches(message, siblings) + same), None)


def recognise(
    messages: Sequence[Message], known: dict[int, str], seen: Sequence[Seen], after_restore: bool
) -> Recognised:
    """What an account already has of a thread, of which the database knows only `known`.

    `seen` is oldest first. The thread there may be another selection from the same day. If it
    shares no paper with ours, it may be another installation's; but not `after_restore`.
    """
    everything = set(range(len(messages)))
    for start in [known] if known else _openings(messages[0], seen):
        replies = _replies_under(start[max(start)], seen)
        out = start | _positions_of(messages, replies, after=max(start))
        if len(out) - len(start) == len(replies):
            return Recognised(out, set(range(max(out))) | _posted_elsewhere(messages, seen))
        if known:
            return Recognised(out, _posted_elsewhere(messages, seen))
        if len(out) > len(start) or (after_restore and len(messages[0].marks) > 1):
            return Recognised(out, everything)
    covered = _posted_elsewhere(messages, seen)
    return Recognised({}, everything if covered and covered == everything - {0} else covered)


def has_opening(marks: tuple[str, ...], seen: Sequence[Seen]) -> bool:
    return any(not post.parent_id and _bears(marks, post) for post in seen)


def _openings(opening: Message, seen: Sequence[Seen]) -> list[dict[int, str]]:
    return [{0: post.id} for post in _matches(opening, [p for p in seen if not p.parent_id])]


def _replies_under(post_id: str, seen: Sequence[Seen]) -> list[Seen]:
    replies = []
    for post in seen:
        if post.parent_id == post_id:
            replies.append(post)
            post_id = post.id
    return replies


def _positions_of(messages: Sequence[Message], replies: list[Seen], after: int) -> dict[int, str]:
    ids: dict[int, str] = {}
    for position in range(after + 1, len(messages)):
        free = [post for post in replies if post.id not in ids.values()]
        if found := _matches(messages[position], free):
            ids[position] = found[0].id
    return ids


def _posted_elsewhere(messages: Sequence[Message], seen: Sequence[Seen]) -> set[int]:
    """A paper counts under any wording; a buzzword, which may rise again, only word for word."""
    wordings = {_wording(post.text) for post in seen}
    return {
        position
        for position, message in enumerate(messages[1:], 1)
        if _wording(message.text) in wordings or (message.paper and _matches(message, seen))
    }


def _matches(message: Message, seen: Sequence[Seen]) -> list[Seen]:
    """Posts with the same words, and then those that only bear the message's marks."""
    wording = _wording(message.text)
    same = [post for post in seen if _wording(post.text) == wording]
    if message.paper:
        # An opening links to its best paper, but is not that paper's post.
        seen = [post for post in seen if not _DAY_OF_AN_OPENING.search(_words(post.text))]
    marked = [post for post in seen if _bears(message.marks, post)]
    return same + [post for post in marked if post not in same]


def _bears(marks: tuple[str, ...], post: Seen) -> bool:
    return bool(marks) and all(_words(mark) in _words(post.text) for mark in marks)


def _wording(text: str) -> str:
    return _words(LINK.sub(" ", text))


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(words)} "
