"""The posts in a Mastodon archive: `outbox.json`."""

import re
from collections.abc import Iterator
from typing import Any

from brundage.domain import Reference
from brundage.picks.markup import ids_in_html
from brundage.picks.reading_lists.document import Document
from brundage.picks.reading_lists.json_stream import as_list, at, stream_objects
from brundage.text.dates import parse_day

SIGNATURE = re.compile(r'\A\{[\s\S]*?(?:"orderedItems"|www\.w3\.org\\?/ns\\?/activitystreams)')
SUFFIXES = ()
ARCHIVE_MEMBERS = re.compile(r"outbox\.json")

_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def read(document: Document) -> Iterator[Reference]:
    for activity in stream_objects(document, document.chunks(), "orderedItems"):
        # A boost is only the address of someone else's post, and has no content.
        post = activity.get("object")
        content = at(post, "content")
        if isinstance(content, str) and _is_public(post if "to" in post else activity):
            day = parse_day(str(activity.get("published") or post.get("published")))
            yield from (Reference(paper_id, day) for paper_id in ids_in_html(content))


def _is_public(addressed: dict[str, Any]) -> bool:
    """Unlisted posts, which anyone can open, are public. Followers-only and direct ones aren't."""
    audience = [*as_list(addressed.get("to")), *as_list(addressed.get("cc"))]
    return any(reader in _EVERYONE for reader in audience)
