"""Every file of the site, each before the pages that link to it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import groupby

from brundage.site.addresses import HOME, LONG_RUN, SEARCH, Section
from brundage.site.buzzword_pages import buzzword_pages
from brundage.site.content import Content, Days
from brundage.site.folder import File
from brundage.site.navigation import Neighbours, nearest_day, neighbours
from brundage.site.rendering import Renderer, assets
from brundage.site.search import paper_index, term_index
from brundage.store.site import Outline

_DAYS_IN_ATOM = 20
_DAYS_IN_ARCHIVE = 15
_DAYS_IN_RECORD = 5


def site_files(content: Content) -> list[File]:
    renderer = Renderer(content)
    if not content.days:
        return [*assets(), renderer.page(HOME, "empty.html")]
    files = list(assets())
    for weeks in content.weeks:
        files += buzzword_pages(renderer, content, weeks)
    for days in content.days:
        files += _feed_pages(renderer, content, days)
    first = content.days[0]
    indexes = list(_search_indexes(renderer, content))
    # The fingerprint in the address makes a browser fetch a changed index anew.
    scripts = [f"{index.path}?{index.fingerprint}" for index in indexes]
    return [
        *files,
        *indexes,
        renderer.page(SEARCH, "search.html", feed=first.feed, scripts=scripts),
        renderer.page(LONG_RUN, "long-run.html", feed=first.feed, growth=content.growth),
        _latest_day(renderer, HOME, first),
    ]


def _feed_pages(renderer: Renderer, content: Content, days: Days) -> Iterator[File]:
    section, outlines, months = days.feed.section, days.outlines, _by_month(days.outlines)
    page = partial(renderer.page, feed=days.feed)
    for outline, near in zip(outlines, neighbours([each.day for each in outlines]), strict=True):
        switch = _in_each_feed(content, Section.edition, outline.day)
        path = section.edition(outline.day)
        yield page(path, "day.html", outline=outline, near=near, switch=switch, is_latest=False)
    for of_month, near in zip(months.values(), neighbours(list(months)), strict=True):
        last = of_month[-1].day
        switch = _in_each_feed(content, Section.month, last)
        yield page(section.month(last), "month.html", outlines=of_month, near=near, switch=switch)
    recent = outlines[-_DAYS_IN_ARCHIVE:]
    yield page(section.archive, "archive.html", outlines=recent, months=list(months))
    record = {"record": days.record, "card": days.card, "months": list(months)}
    yield page(section.record, "record.html", outlines=_checked(days), **record)
    yield page(section.atom, "days.xml", outlines=outlines[-_DAYS_IN_ATOM:])
    yield page(section.follow, "follow.html")
    yield _latest_day(renderer, section.latest, days)


def _latest_day(renderer: Renderer, path: str, days: Days) -> File:
    outline = days.outlines[-1] if days.outlines else None
    near = Neighbours(days.outlines[-2].day if len(days.outlines) > 1 else None)
    return renderer.page(
        path, "day.html", feed=days.feed, outline=outline, near=near, is_latest=True
    )


def _in_each_feed(
    content: Content, address: Callable[[Section, date], str], day: date
) -> list[str]:
    """Where each feed has the page that is nearest to that day."""
    return [
        address(days.feed.section, nearest_day(days.outlines, day))
        if days.outlines
        else days.feed.section.latest
        for days in content.days
    ]


def _checked(days: Days) -> list[Outline]:
    """The latest editions that count in the hit rate, if their hits may be shown."""
    if not (days.record and days.feed.curator and days.feed.curator.shows_hits):
        return []
    latest = {day for day, _ in days.record.judged[-_DAYS_IN_RECORD:]}
    return [outline for outline in days.outlines if outline.day in latest]


def _search_indexes(renderer: Renderer, content: Content) -> Iterator[File]:
    """Newest first, since search answers from those that have arrived."""
    for weeks in content.weeks:
        section = weeks.feed.buzzwords
        render = partial(term_index, section, weeks.terms)
        yield renderer.file(section.term_index, weeks.outlines, render)
    for days in content.days:
        section = days.feed.section
        for month, outlines in reversed(_by_month(days.outlines).items()):
            render = partial(paper_index, section, outlines, content.read_day)
            yield renderer.file(section.search_index(month), outlines, render)


def _by_month(outlines: Sequence[Outline]) -> dict[date, list[Outline]]:
    runs = groupby(outlines, lambda outline: outline.day.replace(day=1))
    return {month: list(run) for month, run in runs}
