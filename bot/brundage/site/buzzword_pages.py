"""The pages of the weekly buzzwords, and of each term that they have listed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from brundage.site.content import Content, Weeks
from brundage.site.folder import File
from brundage.site.navigation import Neighbours, nearest_day, neighbours
from brundage.site.rendering import Renderer
from brundage.store.site import Outline
from brundage.trends.term_records import TermRecord

_WEEKS_IN_ATOM = 26
_WEEKS_UNTIL_OLD = 52
_WEEKS_BETWEEN_UPDATES_WHEN_OLD = 13


def buzzword_pages(renderer: Renderer, content: Content, weeks: Weeks) -> Iterator[File]:
    section, outlines = weeks.feed.buzzwords, weeks.outlines
    page = partial(renderer.page, feed=weeks.feed)
    by_day = {outline.day: outline for outline in outlines}
    for term in weeks.terms:
        listed_in = [by_day[edition.day] for edition, _ in term.mentions]
        curve = _curve_to_show(term)
        yield page(
            section.term(term.key),
            "term.html",
            made_from=[listed_in, term.state, term.curve_start, curve],
            read_term=partial(_with_papers, content, term, listed_in, curve),
        )
    nears = list(neighbours(list(by_day)))
    for outline, near in zip(outlines, nears, strict=True):
        switch = _in_each_feed(content, outline.day)
        path = section.edition(outline.day)
        yield page(path, "week.html", outline=outline, near=near, switch=switch)
    states = [term.state for term in weeks.terms]
    yield page(section.terms, "terms.html", made_from=[outlines, states], terms=weeks.terms)
    yield page(section.archive, "weeks.html", made_from=outlines, editions=weeks.editions)
    yield page(section.atom, "weeks.xml", outlines=outlines[-_WEEKS_IN_ATOM:])
    if not outlines:
        yield page(section.latest, "week.html", outline=None, near=Neighbours())
        return
    # A quiet week would leave the section's front page blank.
    shown = max((i for i, edition in enumerate(weeks.editions) if edition.buzzwords), default=-1)
    yield page(section.latest, "week.html", outline=outlines[shown], near=nears[shown])


def _with_papers(
    content: Content, term: TermRecord, listed_in: Sequence[Outline], curve: tuple[int, ...]
) -> TermRecord:
    mentions = []
    for outline, (_, bare) in zip(listed_in, term.mentions, strict=True):
        edition = content.read_week(outline)
        mentions.append((edition, next(b for b in edition.buzzwords if b.term == bare.term)))
    return replace(term, mentions=tuple(mentions), curve=curve)


def _curve_to_show(term: TermRecord) -> tuple[int, ...]:
    """Old terms' curves grow a quarter at a time, or each week would rewrite all their pages."""
    weeks_unlisted = (term.last_week - term.mentions[-1][0].day).days // 7
    if weeks_unlisted <= _WEEKS_UNTIL_OLD:
        return term.curve
    return term.curve[: len(term.curve) - weeks_unlisted % _WEEKS_BETWEEN_UPDATES_WHEN_OLD]


def _in_each_feed(content: Content, monday: date) -> list[str]:
    """Where each feed has the buzzwords that are nearest to that week."""
    addresses = {}
    for weeks in content.weeks:
        section = weeks.feed.buzzwords
        nearest = nearest_day(weeks.outlines, monday) if weeks.outlines else None
        addresses[section] = section.edition(nearest) if nearest else section.latest
    return [addresses[days.feed.buzzwords] for days in content.days]
