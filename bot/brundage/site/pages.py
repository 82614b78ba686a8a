"""Every file of the site, each before the pages that link to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import groupby
from typing import TypeVar

from brundage.site.addresses import BUZZWORDS, HOME, LONG_RUN, SEARCH
from brundage.site.content import Content, Day, Feed
from brundage.site.folder import File
from brundage.site.rendering import Renderer, assets
from brundage.site.search import search_index

T = TypeVar("T")

_DAYS_IN_ATOM = 20
_WEEKS_IN_ATOM = 26
_DAYS_IN_ARCHIVE = 15


@dataclass(frozen=True)
class Neighbours:
    earlier: date | None = None
    later: date | None = None


def site_files(content: Content) -> list[File]:
    renderer = Renderer(
        site=content.settings,
        feeds=[feed.section for feed in content.feeds],
        with_record=[feed.section for feed in content.feeds if feed.record],
    )
    if not content.feeds:
        return [*assets(), renderer.page(HOME, "empty.html")]
    indexes = [index for feed in content.feeds for index in _search_indexes(renderer, feed)]
    # The fingerprint in the address makes a browser fetch a changed index anew.
    scripts = [f"{index.path}?{index.fingerprint}" for index in indexes]
    first = content.feeds[0]
    return [
        *assets(),
        *indexes,
        renderer.page(SEARCH, "search.html", section=first.section, scripts=scripts),
        *_buzzword_pages(renderer, content),
        *(page for feed in content.feeds for page in _feed_pages(renderer, feed)),
        _latest_day(renderer, HOME, first),
    ]


def _feed_pages(renderer: Renderer, feed: Feed) -> Iterator[File]:
    section, months = feed.section, _by_month(feed.days)
    page = partial(renderer.page, section=section)
    for day, near in _with_neighbours({day.day: day for day in feed.days}):
        yield page(section.edition(day.day), "day.html", day=day, near=near, is_latest=False)
    for days, near in _with_neighbours(months):
        yield page(section.month(days[0].day), "month.html", days=days, near=near)
    recent = feed.days[:_DAYS_IN_ARCHIVE]
    yield page(section.archive, "archive.html", days=recent, months=list(months))
    if feed.record:
        yield page(section.record, "record.html", record=feed.record, card=feed.card)
    yield page(section.atom, "days.xml", days=feed.days[:_DAYS_IN_ATOM])
    yield _latest_day(renderer, section.latest, feed)


def _latest_day(renderer: Renderer, path: str, feed: Feed) -> File:
    day, near = _last(_with_neighbours({day.day: day for day in feed.days}))
    return renderer.page(path, "day.html", section=feed.section, day=day, near=near, is_latest=True)


def _buzzword_pages(renderer: Renderer, content: Content) -> Iterator[File]:
    page = partial(renderer.page, section=content.feeds[0].section)
    weeks = _with_neighbours({week.day: week for week in content.weeks})
    for week, near in weeks:
        yield page(BUZZWORDS.edition(week.day), "week.html", week=week, near=near)
    yield page(LONG_RUN, "long-run.html", view=content.long_view)
    yield page(BUZZWORDS.archive, "weeks.html", weeks=content.weeks)
    yield page(BUZZWORDS.atom, "weeks.xml", weeks=content.weeks[:_WEEKS_IN_ATOM])
    # A quiet week would leave the section's front page blank.
    latest, near = _last([pair for pair in weeks if pair[0].edition.buzzwords] or weeks)
    yield page(BUZZWORDS.latest, "week.html", week=latest, near=near)


def _search_indexes(renderer: Renderer, feed: Feed) -> Iterator[File]:
    section = feed.section
    for month, days in _by_month(feed.days).items():
        yield renderer.file(section.search_index(month), days, partial(search_index, section, days))


def _by_month(days: Sequence[Day]) -> dict[date, list[Day]]:
    return {month: list(run) for month, run in groupby(days, lambda day: day.day.replace(day=1))}


def _with_neighbours(dated: dict[date, T]) -> list[tuple[T, Neighbours]]:
    """Oldest first."""
    dates = sorted(dated)
    earlier, later = [None, *dates], [*dates[1:], None]
    return [(dated[day], Neighbours(earlier[i], later[i])) for i, day in enumerate(dates)]


def _last(pages: Sequence[tuple[T, Neighbours]]) -> tuple[T | None, Neighbours]:
    return pages[-1] if pages else (None, Neighbours())
