"""The wording of the weekly thread."""

from collections.abc import Iterator
from dataclasses import replace

from brundage.config.templates import Templates, placeholders
from brundage.domain import Buzzword, CountedIn, Paper, TermState, WeeklyEdition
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
from brundage.posting.shorten import Draft, Fields
from brundage.text import buzzwords as wording
from brundage.text.cleaning import one_line
from brundage.text.tex import readable

_IMAGINED = "Made up by a machine, not a real paper:\n\n“{title}”"
_LONGEST_ACCOUNT_OF_PAPERS = 80
# Other lines are dropped before a quotation or a title is cut shorter than this.
_SHORTEST_MEANING, _SHORTEST_TITLE = 140, 40


def weekly_messages(
    edition: WeeklyEdition, heading: str, templates: Templates, form: Format
) -> Iterator[Message]:
    week = f"week of {long_date(edition.day)}"
    own = {
        "feed": heading,
        "week": week,
        "read": f"{edition.papers_read:,}",
        "papers": clipped(wording.what_was_read(edition), _LONGEST_ACCOUNT_OF_PAPERS),
        "baseline": wording.what_usual_means(edition),
    }
    template = templates.weekly_opening if edition.buzzwords else templates.weekly_quiet
    opening = Draft(template, own, {"terms": _terms_by_state(edition)}, elastic="terms")
    if not form.fits(opening.filled(form, {"terms": "x" * _SHORTEST_TITLE})):
        opening = replace(opening, own=own | {"baseline": ""})
    yield opening_message(opening, form, week)
    for number, buzzword in enumerate(edition.buzzwords, 1):
        numbers = numbering(number, len(edition.buzzwords))
        draft = _term(_template_for(buzzword, templates), buzzword, edition, numbers, form)
        yield message_from(_slimmed(draft, form), form, (draft.quoted["term"],))
    if edition.imagined_title:
        draft = Draft(_IMAGINED, {}, {"title": readable(edition.imagined_title)})
        yield message_from(draft, form, (_IMAGINED.partition(":")[0],))


def _terms_by_state(edition: WeeklyEdition) -> str:
    lines = []
    for state in TermState:
        if terms := [one_line(each.term) for each in edition.buzzwords if each.state is state]:
            lines.append(f"{wording.STATE_NAMES[state]}: {' · '.join(terms)}")
        elif state is TermState.NEW:
            lines.append("No newcomers this week.")
    return "\n".join(lines)


def _template_for(buzzword: Buzzword, templates: Templates) -> str:
    """Wording without {state} would call every term a newcomer to titles."""
    is_new_in_titles = (buzzword.state, buzzword.counted_in) == (TermState.NEW, CountedIn.TITLES)
    if is_new_in_titles or "state" in placeholders(templates.term):
        return templates.term
    return Templates().term


def _term(
    template: str, buzzword: Buzzword, edition: WeeklyEdition, numbers: Fields, form: Format
) -> Draft:
    example = next((paper for paper in buzzword.examples if not paper.withdrawn), None)
    meaning = one_line(buzzword.meaning) if "meaning" in placeholders(template) else ""
    source = Paper(buzzword.meaning_from, edition.day, "")
    own = {
        **numbers,
        "state": wording.STATE_NAMES[buzzword.state],
        "figures": wording.figures(buzzword),
        "count": f"{buzzword.count:,}",
        "usual": wording.usual(buzzword),
        "period": wording.period(buzzword),
        "source": link_to(source, form) if meaning else "",
        "link": link_to(example, form) if example else "",
    }
    is_spelt_out = buzzword.expansion.casefold() in meaning.casefold()
    quoted = {
        "term": clipped(one_line(buzzword.term)),
        "expansion": "" if is_spelt_out else clipped(one_line(buzzword.expansion)),
        "companions": clipped(one_line(", ".join(buzzword.companions))),
        "meaning": meaning,
        "title": readable(example.title) if example else "",
    }
    if own["source"] == own["link"] and "source" in placeholders(template):
        own["link"] = quoted["title"] = ""
    return Draft(template, own, quoted, elastic="meaning" if meaning else "title")


def _slimmed(draft: Draft, form: Format) -> Draft:
    """Without the lines that there is no room for. A meaning's paper can serve as the example."""
    if form.fits(draft.filled(form, {})):
        return draft
    own, quoted, shortest = dict(draft.own), dict(draft.quoted), _SHORTEST_TITLE
    if draft.elastic == "meaning":
        quoted["title"], shortest = "", _SHORTEST_MEANING
        if "source" in placeholders(draft.template):
            own["link"] = ""
    least = {draft.elastic: quoted[draft.elastic][:shortest]}
    for spare in ("companions", "expansion"):
        if not form.fits(replace(draft, own=own, quoted=quoted).filled(form, least)):
            quoted[spare] = ""
    return replace(draft, own=own, quoted=quoted)
