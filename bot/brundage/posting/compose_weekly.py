"""The wording of the weekly thread."""

from collections.abc import Iterator

from brundage.config.templates import Templates
from brundage.domain import Buzzword, WeeklyEdition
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
from brundage.posting.shorten import Draft
from brundage.text.cleaning import one_line
from brundage.text.tex import readable

_IMAGINED = "Made up by a machine, not a real paper:\n\n“{title}”"


def weekly_messages(
    edition: WeeklyEdition, heading: str, templates: Templates, form: Format
) -> Iterator[Message]:
    week = f"week of {long_date(edition.day)}"
    own = {"feed": heading, "week": week, "read": f"{edition.papers_read:,}"}
    terms = " · ".join(one_line(rise.term) for rise in edition.buzzwords)
    template = templates.weekly_opening if edition.buzzwords else templates.weekly_quiet
    yield opening_message(Draft(template, own, {"terms": terms}, elastic="terms"), form, week)
    for number, rise in enumerate(edition.buzzwords, 1):
        draft = _term(templates.term, rise, numbering(number, len(edition.buzzwords)), form)
        yield message_from(draft, form, (draft.quoted["term"],))
    if edition.imagined_title:
        draft = Draft(_IMAGINED, {}, {"title": readable(edition.imagined_title)})
        yield message_from(draft, form, (_IMAGINED.partition(":")[0],))


def _term(template: str, rise: Buzzword, numbers: dict[str, str], form: Format) -> Draft:
    example = next((paper for paper in rise.examples if not paper.withdrawn), None)
    own = numbers | {
        "count": f"{rise.count:,}",
        "usual": _usual(rise.usual),
        "period": "this week" if rise.weeks == 1 else f"in {rise.weeks} weeks",
        "link": link_to(example, form) if example else "",
    }
    title = readable(example.title) if example else ""
    return Draft(template, own, {"term": clipped(one_line(rise.term)), "title": title})


def _usual(count: float) -> str:
    return f"{count:,.0f}" if count >= 10 else f"{count:.1f}".removesuffix(".0")
