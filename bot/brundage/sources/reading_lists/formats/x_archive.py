"""The posts in an X archive: `tweets.js`, or a month's file in one from before 2019.

Direct messages, Circle posts and deleted posts are in other files, which are never read.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import chain

from brundage.errors import InputError
from brundage.sources.reading_lists.dates import parse_day
from brundage.sources.reading_lists.document import Document, Reference
from brundage.sources.reading_lists.json_stream import as_list, at, stream_objects
from brundage.text.mentions import mentioned_ids

SIGNATURE = re.compile(r'\A(?:window\.YTD\.|Grailbird\.data\.|\[\s*\{\s*"tweet"\s*:)')
SUFFIXES = ()
ARCHIVE_MEMBERS = re.compile(r"tweets?(?:-part\d+)?\.js|data/js/tweets/\d{4}_\d\d\.js")

_ASSIGNMENT = re.compile(r"\A\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")


def read(document: Document) -> Iterator[Reference]:
    chunks = document.chunks()
    first = next(chunks, "")
    assignment = _ASSIGNMENT.match(first)
    if assignment and not re.fullmatch(r"tweets?(?:_\d+_\d+)?", assignment[1]):
        raise InputError(
            f"{document.name} is not the archive's public posts, and likes have only shortened "
            "links. Give tweets.js, or the whole archive."
        )
    for item in stream_objects(document, chain([_ASSIGNMENT.sub("", first)], chunks)):
        post = item.get("tweet", item)
        links = [
            at(link, "expanded_url")
            for part in (post, at(post, "retweeted_status"))
            for link in as_list(at(part, "entities", "urls"))
        ]
        texts = filter(None, [*links, at(post, "full_text") or at(post, "text")])
        ids = dict.fromkeys(paper_id for text in texts for paper_id in mentioned_ids(str(text)))
        yield from (Reference(key, _day(str(at(post, "created_at")))) for key in ids)


def _day(created: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(created, "%a %b %d %H:%M:%S %z %Y").date()
    return parse_day(created)
