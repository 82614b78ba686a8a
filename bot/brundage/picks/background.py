"""Fetching picked papers, and other papers of their time, which the curator passed over.

A list of old papers beside a store of new ones would teach a model that old means liked. So each
pick is given a sample of its own week.
"""

import json
import logging
import math
from calendar import THURSDAY, WEDNESDAY
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest

from brundage.context import Context
from brundage.domain import Paper
from brundage.errors import ArxivError
from brundage.picks.categories import main_categories, missed_categories
from brundage.picks.fetcher import Fetcher
from brundage.picks.look_up import has_papers_to_look_up, look_up_papers
from brundage.progress import progress
from brundage.store.papers import get_papers, papers_per_day, save_papers
from brundage.store.picks import picks_of
from brundage.store.references import works_not_on_arxiv
from brundage.store.state import recall, remember
from brundage.text.categories import in_categories
from brundage.text.cleaning import counted
from brundage.text.weeks import monday_of

log = logging.getLogger(__name__)

_SAMPLED = "background.sampled"
_SAMPLE_SIZE = 300
_MOST_WEEKS = 60
_RECENT_WEEKS = 2
_WHOLE_WEEK = 4000
_PICKS_IN_A_BUSY_WEEK, _RETRAINING_WINDOW = 20, timedelta(weeks=6)
# With this many other papers in and around its week, a pick needs no more.
_ENOUGH_NEARBY, _ENOUGH_IN_THE_WEEK, _ENOUGH_FOR_EACH_PICK = 100, 10, 3
_FRIDAY_TO_MONDAY = timedelta(days=3)
_NEARBY_DAYS = 3


@dataclass(frozen=True)
class _Sample:
    """Papers listed in one week."""

    monday: date
    categories: tuple[str, ...]
    size: int = _SAMPLE_SIZE

    @property
    def days(self) -> tuple[date, date]:
        """The days of submission. A sample takes the latest papers, so it leaves out Thursday,
        whose afternoon is listed in the next week."""
        last = WEDNESDAY if self.size == _SAMPLE_SIZE else THURSDAY
        return self.monday - _FRIDAY_TO_MONDAY, self.monday + timedelta(last)

    @property
    def key(self) -> str:
        return f"{self.monday} {' '.join(self.categories)}"


def gather_background(context: Context, curator: str, *, only_if_missing: bool = False) -> bool:
    """Fetch what training on this curator lacks, and say whether all of it came.

    If nothing is lacking, no network is used. With `only_if_missing`, that is so whenever every
    pick's paper is stored and no fetch was cut short. A failure is logged, and the next call goes
    on from there.
    """
    unfinished_key = f"background.unfinished.{curator}"
    missing = has_papers_to_look_up(context, curator)
    with context.db.read() as tx:
        unfinished = recall(tx, unfinished_key)
    if only_if_missing and not (missing or unfinished):
        return True
    if missing:
        with context.db.write() as tx:
            remember(tx, unfinished_key, True)
    fetcher = Fetcher(context)
    try:
        found = look_up_papers(fetcher, curator)
        if samples := _samples_needed(context, liked_papers(context, curator), found):
            _fetch(fetcher, samples)
    except ArxivError as failure:
        log.warning(
            "%s The picks are recorded; the next `picks sync` or `train` fetches what is missing.",
            failure,
        )
        return False
    if missing or unfinished:
        with context.db.write() as tx:
            remember(tx, unfinished_key, False)
    return True


def liked_papers(context: Context, curator: str) -> list[Paper]:
    """The stored papers that the curator liked, and their works that are not on arXiv."""
    with context.db.read() as tx:
        ids = [pick.paper_id for pick in picks_of(tx, curator) if pick.liked]
        works = works_not_on_arxiv(tx, curator, context.clock.now().date())
        return [*get_papers(tx, ids).values(), *(work for work, pick in works if pick.liked)]


def advise_on_categories(context: Context, curator: str) -> None:
    """A feed with categories of its own shows only those, whatever is polled for others."""
    settings, liked = context.settings, liked_papers(context, curator)
    shown = {
        f"feeds.{name}" if feed.categories else "arxiv": feed.categories
        or settings.arxiv.categories
        for name, feed in settings.feeds.items()
        if feed.model == curator and not feed.topic
    }
    for section, categories in (shown or {"arxiv": settings.arxiv.categories}).items():
        if missed := missed_categories(liked, categories):
            log.warning(
                "%s of %s's picks are mainly in categories that the bot does not read. To be "
                "shown such papers, put this under [%s] in the config: categories = %s",
                sum(missed.values()),
                curator,
                section,
                json.dumps([*categories, *missed]),
            )


def _fetch(fetcher: Fetcher, samples: Sequence[_Sample]) -> None:
    from brundage.papers.arxiv.search import RESULTS_PER_REQUEST

    pages = [math.ceil(sample.size / RESULTS_PER_REQUEST) for sample in samples]
    weeks = counted(len({sample.monday for sample in samples}), "week")
    fetcher.announce(f"Fetching papers of {weeks} to compare the picks with", sum(pages))
    with progress("Fetching background papers", sum(pages)) as advance:
        for sample, steps in zip(samples, pages, strict=True):
            search = fetcher.search()
            papers = search.submitted_between(sample.categories, *sample.days, sample.size)
            with fetcher.context.db.write() as tx:
                save_papers(tx, papers, days_are_estimates=True)
                remember(tx, _SAMPLED, [*(recall(tx, _SAMPLED) or ()), sample.key])
            advance(steps)


def _samples_needed(context: Context, liked: Sequence[Paper], looked_up: set[str]) -> list[_Sample]:
    polled, this_week = context.settings.polled_categories, monday_of(context.clock.now().date())
    with context.db.read() as tx:
        others, sampled = Counter(papers_per_day(tx)), set(recall(tx, _SAMPLED) or ())
    others.subtract(paper.day for paper in liked if paper.categories)

    samples, main = [], main_categories(liked)
    for monday, papers in _weeks_to_cover(liked).items():
        # Retraining ranks a busy curator's picks within whole days; in a sample that is too easy.
        is_busy = len(papers) >= _PICKS_IN_A_BUSY_WEEK and this_week - monday <= _RETRAINING_WINDOW
        if is_thin := _is_thin(others, monday, len(papers) if is_busy else 0):
            samples.append(_Sample(monday, polled, _WHOLE_WEEK if is_busy else _SAMPLE_SIZE))
        new = [paper for paper in papers if is_thin or paper.id in looked_up]
        if unpolled := _unpolled_categories(new, polled, main):
            samples.append(_Sample(monday, tuple(sorted(unpolled))))
    if all(sample.key in sampled for sample in samples):
        return []
    # The feed will be scored on papers like those of the last weeks, so these are fetched whole.
    mondays = (this_week - timedelta(weeks=back) for back in range(_RECENT_WEEKS + 1))
    samples += (_Sample(day, polled, _WHOLE_WEEK) for day in mondays if _is_thin(others, day))
    return list({sample.key: sample for sample in samples if sample.key not in sampled}.values())


def _is_thin(others: Counter[date], monday: date, picks: int = 0) -> bool:
    """Whether too few unpicked papers are stored for this week."""
    in_week = sum(others[monday + timedelta(day)] for day in range(7))
    nearby = sum(others[monday + timedelta(day)] for day in range(-_NEARBY_DAYS, 7 + _NEARBY_DAYS))
    enough = max(_ENOUGH_IN_THE_WEEK, picks * _ENOUGH_FOR_EACH_PICK)
    return nearby < _ENOUGH_NEARBY or in_week < enough


def _weeks_to_cover(liked: Sequence[Paper]) -> dict[date, list[Paper]]:
    """Of a long list, each quarter's fullest weeks, so that no period is left without any."""
    weeks: dict[date, list[Paper]] = defaultdict(list)
    for paper in liked:
        weeks[monday_of(paper.day)].append(paper)
    quarters: dict[tuple[int, int], list[date]] = defaultdict(list)
    for monday in sorted(weeks, key=lambda day: (len(weeks[day]), day), reverse=True):
        quarters[monday.year, (monday.month - 1) // 3].append(monday)
    round_robin: list[date] = []
    for one_from_each in zip_longest(*quarters.values()):
        round_robin += filter(None, one_from_each)
    return {monday: weeks[monday] for monday in round_robin[: max(_MOST_WEEKS, len(quarters))]}


def _unpolled_categories(
    papers: Sequence[Paper], polled: Sequence[str], main: Container[str]
) -> set[str]:
    """The primary categories of these papers of which no poll would bring a fair sample."""
    unpolled = set()
    for primary, *cross_lists in (paper.categories for paper in papers if paper.categories):
        if not in_categories([primary] if primary in main else [primary, *cross_lists], polled):
            unpolled.add(primary)
    return unpolled
