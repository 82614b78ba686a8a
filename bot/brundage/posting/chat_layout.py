"""An edition laid out for a chat, in terms that each service turns into its own markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto

from brundage.config.templates import Templates
from brundage.domain import Verdict
from brundage.posting.disarm import BREAK
from brundage.posting.messages import LINK_LABELS, Message, clipped, numbering
from brundage.posting.private_links import PrivateLinks

_LONGEST_HEADING = 140
_LONGEST_TITLE = 200
_SHORTEST_TITLE = 60
_LONGEST_SPAN = 600
# The signs that start a mention, a link or an emoji's name in some chat.
_LIVE_SIGN = re.compile(r"[@<](?=\S)|[#~](?=\w)|:(?=//|[\w+-]+:)|\](?=\()|(?<=www)(?=\.)")


class Style(Enum):
    PLAIN = auto()
    BOLD = auto()
    ITALIC = auto()
    CODE = auto()


class Detail(IntEnum):
    """How much of each paper is shown. Less only where one paper is too much for a message."""

    ALL = auto()
    NO_BYLINE = auto()
    NO_SENTENCE = auto()
    TITLE = auto()


@dataclass(frozen=True)
class Span:
    """`text` pings nobody, but a service may still have to escape it."""

    text: str
    link: str = ""
    style: Style = Style.PLAIN


Line = list[Span]


@dataclass(frozen=True)
class Item:
    """A paper or a buzzword."""

    title: str
    link: str
    lines: list[Line]


@dataclass(frozen=True)
class Page:
    """One chat message."""

    heading: str
    intro: list[Line]
    items: list[Item]


def part_labels(whole: Message) -> list[str]:
    """They stay the same when a withdrawn paper leaves the edition. The opening's comes first."""
    return [part.paper.id if part.paper else str(index) for index, part in enumerate(whole.parts)]


def excerpt(whole: Message, labels: Sequence[str], number: int, total: int) -> Message:
    """One of the messages of a divided edition. The first part of each is the opening."""
    opening, *rest = zip(part_labels(whole), whole.parts, strict=True)
    parts = (opening[1], *(part for label, part in rest if label in labels))
    text = "\n\n".join(part.text for part in (parts if number == 1 else parts[1:]))
    return replace(whole, text=text, parts=parts, fields=numbering(number, total))


def lay_out(
    message: Message, templates: Templates, links: PrivateLinks | None, detail: Detail
) -> Page:
    """`message` is an excerpt."""
    opening, *parts = message.parts
    heading, intro = _first_line(opening, _LONGEST_HEADING)
    number, total = message.fields["number"], message.fields["total"]
    heading = heading.rstrip(".:") + (f" ({number}/{total})" if total != "1" else "")
    if number != "1" or detail is Detail.TITLE:
        intro = []
    elif links:
        intro.append(_private([links.reading()], links))
    return Page(heading, intro, [_item(part, templates, links, detail) for part in parts])


def _item(part: Message, templates: Templates, links: PrivateLinks | None, detail: Detail) -> Item:
    longest = _SHORTEST_TITLE if detail is Detail.TITLE else _LONGEST_TITLE
    if not part.entry:
        title, lines = _first_line(part, longest)
        return Item(title, "", lines if detail < Detail.NO_SENTENCE else [])
    is_missed = part.entry.verdict is Verdict.MISSED
    link = part.fields["link"]
    if templates.is_usual("missed" if is_missed else "paper") or detail > Detail.ALL:
        title = _inert(part.fields["title"], longest)
        title = title if is_missed else f"{part.fields['number']}. {title}"
        lines = list(_paper_lines(part, detail))
    else:
        title, lines = _first_line(part, longest)
        lines.append([])
    if links and detail < Detail.TITLE:
        thumbs = _private(links.thumbs(part.entry.paper), links)
        lines[-1:] = [lines[-1], thumbs] if links.are_commands else [_in_a_row([lines[-1], thumbs])]
    return Item(title, link, [line for line in lines if line])


def _paper_lines(part: Message, detail: Detail) -> Iterator[Line]:
    """The last is its row of links."""
    fields = part.fields
    for text, style, last_detail in (
        (fields["authors"], Style.ITALIC, Detail.ALL),
        (fields["summary"], Style.PLAIN, Detail.NO_BYLINE),
        (fields["reason"], Style.ITALIC, Detail.ALL),
    ):
        if text and detail <= last_detail:
            yield [Span(_inert(text), style=style)]
    names = [name for name in LINK_LABELS if name != "link" and detail < Detail.NO_SENTENCE]
    yield _in_a_row([[Span(LINK_LABELS[name], fields[name])] for name in names if fields[name]])


def _first_line(part: Message, longest: int) -> tuple[str, list[Line]]:
    """A post as it is worded: its first line as plain text, and the others."""
    first, *rest = part.lines()
    lines = [
        [Span(text, text) if is_link else Span(_inert(text)) for text, is_link in pieces if text]
        for pieces in rest
    ]
    links = [[Span(text, text)] for text, is_link in first if is_link]
    words = "".join(text for text, is_link in first if not is_link).strip()
    return _inert(words or "arXiv", longest), [line for line in links + lines if line]


def _private(labelled: list[tuple[str, str]], links: PrivateLinks) -> Line:
    if links.are_commands:
        return _in_a_row([[Span(command, style=Style.CODE)] for _, command in labelled])
    return _in_a_row([[Span(label, link)] for label, link in labelled])


def _in_a_row(groups: list[Line]) -> Line:
    row: Line = []
    for group in filter(None, groups):
        row += [Span(" · "), *group] if row else group
    return row


def _inert(text: str, longest: int = _LONGEST_SPAN) -> str:
    return clipped(_LIVE_SIGN.sub(rf"\g<0>{BREAK}", text), longest)
