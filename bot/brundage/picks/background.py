"""Fetching picked papers, and the papers of their time that the curator passed over.

A list of old papers beside a store of new ones would teach a model that old means liked. So each
pick is given a sample of its own week.
"""

import json
import logging
import math
from calendar import THURSDAY, WEDNESDAY
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import zip_longest
from typing import TYPE_CHECKING

from brundage.context import Context
from brundage.domain import Paper
from brundage.errors import ArxivError
from brundage.progress import progress
from brundage.store.papers import get_papers, papers_per_day, save_papers
from brundage.store.picks import ids_to_look_up, note_unknown, picks_of
from brundage.store.state import recall, remember
from brundage.text.categories import canonical_category, in_categories
from brundage.text.cleaning import counted
from brundage.text.mentions import issued_by
from brundage.text.weeks import monday_of

if TYPE_CHECKING:
    from brundage.papers.arxiv.search import Search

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
_ASK_AGAIN_AFTER = timedelta(days=3)
_SECONDS_PER_ANSWER = 2
_SHARE_WORTH_READING = 0.1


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
    today, unfinished_key = context.clock.now().date(), f"background.unfinished.{curator}"
    with context.db.read() as tx:
        missing = ids_to_look_up(tx, curator, today - _ASK_AGAIN_AFTER)
        unfinished = recall(tx, unfinished_key)
    if only_if_missing and not (missing or unfinished):
        return True
    if missing:
        with context.db.write() as tx:
            remember(tx, unfinished_key, True)
    fetcher = _Fetcher(context)
    try:
        found = fetcher.look_up(missing) if missing else set()
        liked = _liked_papers(context, curator)
        if found:
            _advise_on_categories(curator, liked, context.settings.arxiv.categories)
        if samples := _samples_needed(context, liked, found):
            fetcher.sample(samples)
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


class _Fetcher:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.has_answered = False

    def look_up(self, ids: Sequence[str]) -> set[str]:
        from brundage.papers.arxiv.search import IDS_PER_REQUEST

        today, found = self.context.clock.now().date(), set[str]()
        work = f"Looking up {counted(len(ids), 'picked paper')}"
        self._announce(work, math.ceil(len(ids) / IDS_PER_REQUEST))
        with progress(work, len(ids)) as advance:
            for start in range(0, len(ids), IDS_PER_REQUEST):
                batch = ids[start : start + IDS_PER_REQUEST]
                found |= self._store(self._search().look_up(issued_by(today, batch)))
                with self.context.db.write() as tx:
                    note_unknown(tx, [key for key in batch if key not in found], today)
                advance(len(batch))
        if unknown := [paper_id for paper_id in ids if paper_id not in found]:
            shown = ", ".join(unknown[:10]) + (", …" if len(unknown) > 10 else "")
            log.warning("Not on arXiv, so left out of training: %s (%s).", len(unknown), shown)
        return found

    def sample(self, samples: Sequence[_Sample]) -> None:
        from brundage.papers.arxiv.search import RESULTS_PER_REQUEST

        pages = [math.ceil(sample.size / RESULTS_PER_REQUEST) for sample in samples]
        weeks = counted(len({sample.monday for sample in samples}), "week")
        self._announce(f"Fetching papers of {weeks} to compare the picks with", sum(pages))
        with progress("Fetching background papers", sum(pages)) as advance:
            for sample, steps in zip(samples, pages, strict=True):
                search = self._search()
                self._store(search.submitted_between(sample.categories, *sample.days, sample.size))
                with self.context.db.write() as tx:
                    remember(tx, _SAMPLED, [*(recall(tx, _SAMPLED) or ()), sample.key])
                advance(steps)

    def _search(self) -> "Search":
        """A failure is worth waiting out only once arXiv has shown that it is there."""
        from brundage.papers.arxiv.client import open_arxiv

        return open_arxiv(self.context, patient=self.has_answered).search

    def _store(self, papers: Sequence[Paper]) -> set[str]:
        self.has_answered = True
        with self.context.db.write() as tx:
            save_papers(tx, papers, days_are_estimates=True)
        return {paper.id for paper in papers}

    def _announce(self, work: str, requests: int) -> None:
        seconds = requests * (self.context.settings.arxiv.request_interval + _SECONDS_PER_ANSWER)
        duration = f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} minutes"
        log.info("%s: up to %s to arXiv, about %s.", work, counted(requests, "request"), duration)


def _liked_papers(context: Context, curator: str) -> list[Paper]:
    with context.db.read() as tx:
        ids = [pick.paper_id for pick in picks_of(tx, curator) if pick.liked]
        return list(get_papers(tx, ids).values())


def _samples_needed(context: Context, liked: Sequence[Paper], looked_up: set[str]) -> list[_Sample]:
    polled, this_week = context.settings.arxiv.categories, monday_of(context.clock.now().date())
    with context.db.read() as tx:
        others, sampled = Counter(papers_per_day(tx)), set(recall(tx, _SAMPLED) or ())
    others.subtract(paper.day for paper in liked)

    samples = []
    for monday, papers in _weeks_to_cover(liked).items():
        # Retraining ranks a busy curator's picks within whole days; in a sample that is too easy.
        is_busy = len(papers) >= _PICKS_IN_A_BUSY_WEEK and this_week - monday <= _RETRAINING_WINDOW
        if is_thin := _is_thin(others, monday, len(papers) if is_busy else 0):
            samples.append(_Sample(monday, polled, _WHOLE_WEEK if is_busy else _SAMPLE_SIZE))
        new = [paper for paper in papers if is_thin or paper.id in looked_up]
        if unpolled := _unpolled_categories(new, polled):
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


def _unpolled_categories(papers: Sequence[Paper], polled: Sequence[str]) -> Counter[str]:
    """The primary categories of those papers that no poll would bring."""
    outside = (p for p in papers if p.categories and not in_categories(p.categories, polled))
    return Counter(paper.categories[0] for paper in outside)


def _advise_on_categories(curator: str, liked: Sequence[Paper], polled: Sequence[str]) -> None:
    unpolled = _unpolled_categories(liked, polled)
    if unpolled.total() < max(2, _SHARE_WORTH_READING * len(liked)):
        return
    wanted = [name for name, _ in unpolled.most_common(5) if canonical_category(name)]
    log.warning(
        "%s of %s's picks are in categories that the bot does not read. To be shown such papers, "
        "put this under [arxiv] in the config: categories = %s",
        unpolled.total(),
        curator,
        json.dumps([*polled, *wanted]),
    )
