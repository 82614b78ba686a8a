"""An edition as the messages of a thread."""

from collections.abc import Iterator

from brundage.config.settings import Settings
from brundage.config.templates import Templates
from brundage.domain import DailyEdition, Edition, Entry, Paper, WeeklyEdition
from brundage.posting.compose_weekly import weekly_messages
from brundage.posting.format import Format
from brundage.posting.messages import (
    Message,
    clipped,
    link_to,
    long_date,
    message_from,
    numbering,
    opening_message,
)
from brundage.posting.shorten import Draft, fit
from brundage.text.cleaning import one_line
from brundage.text.code_links import code_link
from brundage.text.tex import readable

_FIRST_AUTHORS = 3


def compose(edition: Edition, settings: Settings, channel: str, form: Format) -> list[Message]:
    """The opening post first. A day on which nothing was chosen has no thread."""
    templates = settings.all_channels[channel].templates
    heading = _heading(edition, settings)
    if isinstance(edition, DailyEdition):
        messages = list(_daily(edition, heading, templates, form))
    else:
        messages = list(weekly_messages(edition, heading, templates, form))
    return [_joined(messages)] if form.one_message and messages else messages


def _daily(
    edition: DailyEdition, heading: str, templates: Templates, form: Format
) -> Iterator[Message]:
    if not (chosen := edition.chosen):
        return
    best = next((entry for entry in chosen if not entry.paper.withdrawn), chosen[0]).paper
    last = days = f"{edition.day:%A} {long_date(edition.day)}"
    if edition.first_day < edition.day:
        first = edition.first_day
        days = f"{first:%A} {first.day} {first:%B} to {last}"
    own = {
        "feed": heading,
        "date": days,
        "read": f"{edition.papers_read:,}",
        "chosen": str(len(chosen)),
        "link": link_to(best, form),
    }
    yield opening_message(
        Draft(templates.opening, own, {"title": readable(best.title)}), form, last
    )
    for number, entry in enumerate(chosen, 1):
        draft = _paper(templates.paper, entry, numbering(number, len(chosen)), form)
        yield message_from(draft, form, (entry.paper.id,), entry.paper)


def _paper(template: str, entry: Entry, numbers: dict[str, str], form: Format) -> Draft:
    paper = entry.paper
    own = numbers | {
        "link": link_to(paper, form),
        "code": (form.links and paper.url and code_link(paper)) or "",
        "score": f"{entry.score:.2f}",
    }
    quoted = {
        "title": readable(paper.title),
        "authors": _authors(paper, _FIRST_AUTHORS),
        "reason": one_line(entry.reason),
        "category": clipped(one_line("".join(paper.categories[:1]))),
    }
    bare = {"reason": "", "code": ""}
    savings = [{"reason": ""}, {"code": ""}, bare, bare | {"authors": _authors(paper, 1)}]
    if not form.fits(fit(Draft(template, own, quoted | {"title": "x" * 30}, savings), form)):
        savings.append(bare | {"authors": ""})
    return Draft(template, own, quoted, savings)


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
        return f"arXiv buzzwords ({clipped(name)})" if name else "arXiv buzzwords"
    return clipped(title or (f"arXiv picks ({name})" if name else "arXiv picks"))


def _authors(paper: Paper, most: int) -> str:
    names = ", ".join(clipped(readable(name)) for name in paper.authors[:most])
    return f"{names} et al." if len(paper.authors) > most else names
