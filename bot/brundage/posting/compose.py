"""An edition as the messages of a thread."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from brundage.config.settings import Settings
from brundage.config.templates import Templates
from brundage.domain import DailyEdition, Edition, Entry, Paper, Rise, WeeklyEdition
from brundage.posting.formats import Format
from brundage.posting.shorten import Draft, fit, shorten
from brundage.text.cleaning import one_line
from brundage.text.code_links import code_link
from brundage.text.lengths import LINK
from brundage.text.tex import readable

LINK_OR_TAG = re.compile(rf"(?a:{LINK.pattern})|(?<!\S)#[^\W\d]\w*")

_IMAGINED = "Made up by a machine, not a real paper:\n\n“{title}”"
_FIRST_AUTHORS = 3
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Message:
    """`marks` are the phrases that tell it from the account's other posts, however it is worded.

    `live` holds the links and hashtags that are meant as such: a paper's own are not among them.
    """

    text: str
    marks: tuple[str, ...] = ()
    live: frozenset[str] = frozenset()
    paper: Paper | None = None


def compose(edition: Edition, settings: Settings, channel: str, form: Format) -> list[Message]:
    """The opening post first. A day on which nothing was chosen has no thread."""
    templates = settings.all_channels[channel].templates
    heading = _heading(edition, settings)
    if isinstance(edition, DailyEdition):
        messages = list(_daily(edition, heading, templates, form))
    else:
        messages = list(_weekly(edition, heading, templates, form))
    return [_joined(messages)] if form.one_message and messages else messages


def _daily(
    edition: DailyEdition, heading: str, templates: Templates, form: Format
) -> Iterator[Message]:
    if not (chosen := edition.chosen):
        return
    best = next((entry for entry in chosen if not entry.paper.withdrawn), chosen[0]).paper
    last = days = f"{edition.day:%A} {_date(edition.day)}"
    if edition.first_day < edition.day:
        first = edition.first_day
        days = f"{first:%A} {first.day} {first:%B} to {last}"
    own = {
        "feed": heading,
        "date": days,
        "read": f"{edition.papers_read:,}",
        "chosen": str(len(chosen)),
        "link": _link(best, form),
    }
    yield _opening(Draft(templates.opening, own, {"title": readable(best.title)}), form, last)
    for number, entry in enumerate(chosen, 1):
        draft = _paper(templates.paper, entry, _place(number, len(chosen)), form)
        yield _message(draft, form, (entry.paper.id,), entry.paper)


def _paper(template: str, entry: Entry, place: dict[str, str], form: Format) -> Draft:
    paper = entry.paper
    own = place | {
        "link": _link(paper, form),
        "code": (form.links and paper.url and code_link(paper)) or "",
        "score": f"{entry.score:.2f}",
    }
    quoted = {
        "title": readable(paper.title),
        "authors": _authors(paper, _FIRST_AUTHORS),
        "reason": one_line(entry.reason),
        "category": _clipped(one_line("".join(paper.categories[:1]))),
    }
    bare = {"reason": "", "code": ""}
    savings = [{"reason": ""}, {"code": ""}, bare, bare | {"authors": _authors(paper, 1)}]
    if not form.fits(fit(Draft(template, own, quoted | {"title": "x" * 30}, savings), form)):
        savings.append(bare | {"authors": ""})
    return Draft(template, own, quoted, savings)


def _weekly(
    edition: WeeklyEdition, heading: str, templates: Templates, form: Format
) -> Iterator[Message]:
    week = f"week of {_date(edition.day)}"
    own = {"feed": heading, "week": week, "read": f"{edition.papers_read:,}"}
    terms = " · ".join(one_line(rise.term) for rise in edition.rises)
    template = templates.weekly_opening if edition.rises else templates.weekly_quiet
    yield _opening(Draft(template, own, {"terms": terms}, elastic="terms"), form, week)
    for number, rise in enumerate(edition.rises, 1):
        draft = _term(templates.term, rise, _place(number, len(edition.rises)), form)
        yield _message(draft, form, (draft.quoted["term"],))
    if edition.imagined_title:
        draft = Draft(_IMAGINED, {}, {"title": readable(edition.imagined_title)})
        yield _message(draft, form, (_IMAGINED.partition(":")[0],))


def _term(template: str, rise: Rise, place: dict[str, str], form: Format) -> Draft:
    example = next((paper for paper in rise.examples if not paper.withdrawn), None)
    own = place | {
        "count": f"{rise.count:,}",
        "usual": _usual(rise.usual),
        "period": "this week" if rise.weeks == 1 else f"in {rise.weeks} weeks",
        "link": _link(example, form) if example else "",
    }
    title = readable(example.title) if example else ""
    return Draft(template, own, {"term": _clipped(one_line(rise.term)), "title": title})


def _opening(draft: Draft, form: Format, when: str) -> Message:
    names_feed = "{feed}" in draft.template
    return _message(draft, form, (when, draft.own["feed"]) if names_feed else (when,))


def _message(
    draft: Draft, form: Format, marks: tuple[str, ...], paper: Paper | None = None
) -> Message:
    ours = draft.template.format_map({**draft.own, **dict.fromkeys(draft.quoted, " ")})
    return Message(fit(draft, form), marks, frozenset(LINK_OR_TAG.findall(ours)), paper)


def _joined(messages: list[Message]) -> Message:
    live = frozenset().union(*(message.live for message in messages))
    texts = [each.text for each in messages if not (each.paper and each.paper.withdrawn)]
    return Message("\n\n".join(texts), messages[0].marks, live)


def _heading(edition: Edition, settings: Settings) -> str:
    """Feeds may share an account, so each of several must say which it is."""
    feed = settings.feeds.get(edition.feed)
    title = feed and feed.title and one_line(feed.title)
    name = title or (edition.feed if len(settings.feeds) > 1 else "")
    if isinstance(edition, WeeklyEdition):
        return f"arXiv buzzwords ({_clipped(name)})" if name else "arXiv buzzwords"
    return _clipped(title or (f"arXiv picks ({name})" if name else "arXiv picks"))


def _link(paper: Paper, form: Format) -> str:
    if not paper.url:
        return ""
    return paper.url if form.links else f"arXiv:{paper.id}"


def _authors(paper: Paper, most: int) -> str:
    names = ", ".join(_clipped(readable(name)) for name in paper.authors[:most])
    return f"{names} et al." if len(paper.authors) > most else names


def _clipped(name: str) -> str:
    return shorten(name, lambda text: len(text) <= _LONGEST_NAME)


def _place(number: int, total: int) -> dict[str, str]:
    return {"number": str(number), "total": str(total)}


def _usual(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else f"{count:.1f}".removesuffix(".0")


def _date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
