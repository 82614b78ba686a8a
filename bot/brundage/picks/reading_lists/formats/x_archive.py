"""The posts in an X archive: `tweets.js`, or a month's file in one from before 2019.

Direct messages, Circle posts and deleted posts are in other files, which are never read.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

from brundage.domain import Reference
from brundage.errors import InputError
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.json_stream import as_list, at, stream_objects
from brundage.text.dates import parse_day
from brundage.text.mentions import mentioned_ids

SIGNATURE = re.compile(r'\A(?:window\.YTD\.|Grailbird\.data\.|\[\s*\{\s*"tweet"\s*:)')
SUFFIXES = ()
ARCHIVE_MEMBERS = re.compile(
    r"tweets?(?:-part\d+)?\.js|note-tweet\.js|data/js/tweets/\d{4}_\d\d\.js"
)

_ASSIGNMENT = re.compile(r"\A\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")
_LONG_POSTS = "note-tweet.js"
_SECONDS_APART = (-2, -1, 0, 1, 2)


def read(document: Document) -> Iterator[Reference]:
    if document.name.endswith(_LONG_POSTS) and len(document.archive) > 1:
        return
    long_posts = _long_posts(document)
    for item in _items(document, r"tweets?(?:_\d+_\d+)?"):
        post = item.get("tweet", item)
        links = [
            at(link, "expanded_url")
            for part in (post, at(post, "retweeted_status"))
            for link in as_list(at(part, "entities", "urls"))
        ]
        text, created = at(post, "full_text") or at(post, "text"), str(at(post, "created_at"))
        posted = _moment(created)
        if ids := dict.fromkeys([*_ids([*links, text]), *long_posts.get(posted, ())]):
            day = posted.date() if posted else parse_day(created)
            yield from (Reference(paper_id, day) for paper_id in ids)


def _long_posts(document: Document) -> dict[datetime | None, list[str]]:
    """The papers in posts that `tweets.js` cuts short, by when those were written.

    Their file says neither which post a text is nor who may see it. So a text counts only through
    a public post of the same moment.
    """
    found: dict[datetime | None, list[str]] = {}
    others = (d for d in document.archive if d is not document and d.name.endswith(_LONG_POSTS))
    for item in chain.from_iterable(_items(other, "note_tweet") for other in others):
        core = at(item, "noteTweet", "core")
        links = [at(link, "expandedUrl") for link in as_list(at(core, "urls"))]
        written = _moment(str(at(item, "noteTweet", "createdAt")))
        if written and (ids := _ids([*links, at(core, "text")])):
            for seconds in _SECONDS_APART:
                found.setdefault(written + timedelta(seconds=seconds), []).extend(ids)
    return found


def _items(document: Document, expected_name: str) -> Iterator[Any]:
    chunks = document.chunks()
    first = next(chunks, "")
    assignment = _ASSIGNMENT.match(first)
    if assignment and not re.fullmatch(expected_name, assignment[1]):
        raise InputError(
            f"{document.name} is not the archive's public posts, and likes have only shortened "
            "links. Give tweets.js, or the whole archive."
        )
    return stream_objects(document, chain([_ASSIGNMENT.sub("", first)], chunks))


def _ids(texts: Iterable[object]) -> list[str]:
    found = (paper_id for text in filter(None, texts) for paper_id in mentioned_ids(str(text)))
    return list(dict.fromkeys(found))


def _moment(created: str) -> datetime | None:
    for spelling in ("%a %b %d %H:%M:%S %z %Y", "%Y-%m-%dT%H:%M:%S.%f%z"):
        with suppress(ValueError, OverflowError):
            return datetime.strptime(created, spelling).astimezone(UTC).replace(microsecond=0)
    return None
