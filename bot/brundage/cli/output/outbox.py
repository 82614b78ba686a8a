"""The outbox as `outbox list` shows it."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from brundage.posting.outbox import Listed
from brundage.store.outbox import State

_PAPER = re.compile(r"(?:arxiv\.org/abs/|arXiv:)(\S+)")


def as_fields(listed: Listed) -> dict[str, Any]:
    post = listed.post
    return {
        "id": post.id,
        "edition": post.edition_id,
        "feed": listed.feed,
        "kind": listed.kind,
        "day": listed.day,
        "channel": listed.channel,
        "position": post.position,
        "state": post.state,
        "detail": post.detail,
        "text": post.text,
        "remote_id": post.remote_id,
    }


def as_lines(listed: Iterable[Listed]) -> Iterator[str]:
    for heading, thread in groupby(listed, _heading):
        yield heading
        for post in (each.post for each in thread):
            start = textwrap.shorten(post.text.partition("\n")[0], 70, placeholder="…")
            paper = f"  [{papers[0]}]" if len(papers := _PAPER.findall(post.text)) == 1 else ""
            yield f"{post.id:>6}  {post.state:<8}  {start}{paper}"
            if post.detail:
                yield f"{'':18}{post.detail}"


def _heading(listed: Listed) -> str:
    post = listed.post
    when = listed.day if listed.kind == "daily" else f"week of {listed.day}"
    held = ", held for approval" if post.state is State.REVIEW else ""
    return f"Edition {post.edition_id} ({listed.feed}, {when}) to {listed.channel}{held}:"
