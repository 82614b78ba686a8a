"""One message of a thread, and the wording that daily and weekly threads share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from brundage.domain import Entry, Paper
from brundage.posting.format import Format
from brundage.posting.shorten import Draft, Fields, fit, shorten
from brundage.text.lengths import LINK

LINK_OR_TAG = re.compile(rf"(?a:{LINK.pattern})|(?<!\S)#[^\W\d]\w*")
LINK_LABELS = {"link": "Abstract", "pdf": "PDF", "code": "Code", "project": "Project"}

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Card:
    """The preview of a link, for networks that do not make their own."""

    url: str
    title: str
    description: str


@dataclass(frozen=True)
class Message:
    """`marks` are the phrases that tell it from the account's other posts, however it is worded.

    `live` holds the links and hashtags that are meant as such: a paper's own are not among them.
    `fields` are the placeholders' values, before any was shortened or disarmed. Where an edition is
    one message, `parts` are the posts that it joins, and `more` its near misses.
    """

    text: str
    marks: tuple[str, ...] = ()
    live: frozenset[str] = frozenset()
    entry: Entry | None = None
    card: Card | None = None
    fields: Fields = field(default_factory=dict, compare=False)
    parts: tuple["Message", ...] = ()
    more: tuple["Message", ...] = ()

    @property
    def paper(self) -> Paper | None:
        return self.entry.paper if self.entry else None

    def lines(self) -> Iterator[list[tuple[str, bool]]]:
        """Each line in pieces, and for each piece whether it is one of our links."""
        for line in self.text.split("\n"):
            pieces = re.split(f"({LINK.pattern})", line, flags=LINK.flags)
            yield [(piece, piece in self.live and "://" in piece) for piece in pieces]


def opening_message(draft: Draft, form: Format, when: str) -> Message:
    names_feed = "{feed}" in draft.template
    return message_from(draft, form, (when, draft.own["feed"]) if names_feed else (when,))


def message_from(
    draft: Draft,
    form: Format,
    marks: tuple[str, ...],
    entry: Entry | None = None,
    card: Card | None = None,
) -> Message:
    ours = draft.template.format_map({**draft.own, **dict.fromkeys(draft.quoted, " ")})
    live = frozenset(LINK_OR_TAG.findall(ours))
    return Message(fit(draft, form), marks, live, entry, card, {**draft.own, **draft.quoted})


def link_to(paper: Paper, form: Format) -> str:
    if not paper.url:
        return ""
    return paper.url if form.links else f"arXiv:{paper.id}"


def clipped(name: str, longest: int = _LONGEST_NAME) -> str:
    return shorten(name, lambda text: len(text) <= longest)


def numbering(number: int, total: int) -> dict[str, str]:
    return {"number": str(number), "total": str(total)}


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
