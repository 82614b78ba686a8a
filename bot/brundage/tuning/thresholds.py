"""What a feed would have posted under other thresholds, and the threshold for a goal."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from brundage.config.feeds import FeedSettings
from brundage.domain import Paper
from brundage.editions.select import select_papers

MOST_PAPERS_A_DAY = 100
_VOLUMES = (1, 2, 3, 5, 7, 10, 15, 25, 50)
_EXAMPLES = 2
# A precision that rests on fewer papers is luck.
_FEWEST_POSTED = 10


@dataclass(frozen=True)
class ScoredDay:
    """`scores` are those of all the day's papers; `hits` is 1 for a pick, or its chance to be one.

    `contenders` are the papers that any threshold might post. They come first in `scores` and
    `hits`, and `alike` holds the pairs of their rows that are too similar for one thread.
    """

    day: date
    scores: Sequence[float]
    hits: Sequence[float]
    contenders: Sequence[Paper]
    alike: frozenset[tuple[int, int]]

    def passing(self, threshold: float) -> list[int]:
        return [row for row, score in enumerate(self.scores) if score >= threshold]

    def posted(self, feed: FeedSettings) -> list[int]:
        def too_similar(row: int, chosen: Sequence[int]) -> bool:
            return any((row, other) in self.alike for other in chosen)

        verdicts = select_papers(self.contenders, self.scores, feed, (), too_similar)
        return [row for row, verdict in verdicts.items() if verdict.chosen]


@dataclass(frozen=True)
class Outcome:
    """A precision is None where nothing can be said of it."""

    feed: FeedSettings
    passing_a_day: float
    passing_precision: float | None
    posted_a_day: float
    posted_precision: float | None
    examples: tuple[tuple[Paper, float], ...]


@dataclass(frozen=True)
class Replay:
    """Volumes and examples come from the `recent` days, and precision from the `judged` ones."""

    recent: Sequence[ScoredDay]
    judged: Sequence[ScoredDay]

    def ladder(self, feed: FeedSettings) -> list[Outcome]:
        """The feed's own threshold, and those that let from 1 to 50 papers a day pass."""
        ranked = sorted((score for day in self.recent for score in day.scores), reverse=True)
        ranks = (volume * len(self.recent) for volume in _VOLUMES)
        steps = {_rounded(ranked[rank - 1]) for rank in ranks if rank <= len(ranked)}
        thresholds = sorted({feed.threshold, *steps}, reverse=True)
        # A fixed number is its own minimum, which would make every threshold post the same.
        other = _with(feed, min_papers=0) if feed.papers_a_day else feed
        return [
            self.outcome(feed if threshold == feed.threshold else _with(other, threshold=threshold))
            for threshold in thresholds
        ]

    def for_volume(self, feed: FeedSettings, papers_a_day: float) -> Outcome:
        feed = with_room_for(feed, papers_a_day)
        misses = [
            (abs(self._posted_a_day(other) - papers_a_day), other) for other in self._others(feed)
        ]
        return self.outcome(min(misses, key=lambda miss: miss[0])[1])

    def for_precision(self, feed: FeedSettings, precision: float) -> Outcome:
        """The most papers at that precision, or else the best precision there is."""
        fewest = min(_FEWEST_POSTED, len(self.judged))
        tried: list[tuple[list[float], FeedSettings]] = []
        # Papers that only make up the minimum may be what holds the precision down.
        for least in dict.fromkeys((feed.min_papers, 0)):
            others = self._others(_with(feed, min_papers=least))
            tried += [(hits, f) for f in others if len(hits := self._posted_hits(f)) >= fewest]
            if enough := [pair for pair in tried if fmean(pair[0]) >= precision]:
                return self.outcome(max(enough, key=lambda pair: len(pair[0]))[1])
        return self.outcome(max(tried, key=lambda pair: fmean(pair[0]))[1] if tried else feed)

    def outcome(self, feed: FeedSettings) -> Outcome:
        passing = [day.hits[row] for day in self.judged for row in day.passing(feed.threshold)]
        posted = self._posted_hits(feed)
        return Outcome(
            feed,
            fmean(len(day.passing(feed.threshold)) for day in self.recent),
            fmean(passing) if passing else None,
            self._posted_a_day(feed),
            fmean(posted) if posted else None,
            self._just_above(feed.threshold),
        )

    def _others(self, feed: FeedSettings) -> Iterator[FeedSettings]:
        """The feed under each round threshold that could make a difference, highest first."""
        days = [*self.recent, *self.judged]
        scores = (score for day in days for score in day.scores[: len(day.contenders)])
        thresholds = {_rounded(score) for score in scores} or {feed.threshold}
        return (_with(feed, threshold=threshold) for threshold in sorted(thresholds, reverse=True))

    def _posted_a_day(self, feed: FeedSettings) -> float:
        return fmean(len(day.posted(feed)) for day in self.recent)

    def _posted_hits(self, feed: FeedSettings) -> list[float]:
        return [day.hits[row] for day in self.judged for row in day.posted(feed)]

    def _just_above(self, threshold: float) -> tuple[tuple[Paper, float], ...]:
        """The weakest papers that pass show best what a threshold lets in."""
        passing = [
            (paper, score)
            for day in self.recent
            for paper, score in zip(day.contenders, day.scores, strict=False)
            if score >= threshold
        ]
        return tuple(sorted(passing, key=lambda pair: pair[1])[:_EXAMPLES])


def with_room_for(feed: FeedSettings, papers_a_day: float) -> FeedSettings:
    """The feed, with its minimum or maximum moved if that rules out such a mean."""
    if papers_a_day > feed.max_papers:
        return _with(feed, max_papers=min(math.ceil(1.5 * papers_a_day), MOST_PAPERS_A_DAY))
    if papers_a_day <= feed.min_papers < feed.max_papers or papers_a_day < feed.min_papers:
        return _with(feed, min_papers=int(papers_a_day / 2))
    return feed


def _with(feed: FeedSettings, **changes: float) -> FeedSettings:
    return feed.model_copy(update=changes)


def _rounded(score: float) -> float:
    """Down, to two digits of its distance from 0 or from 1, whichever is nearer."""
    distance = max(min(score, 1 - score), 1e-6)
    scale = 10 ** (1 - math.floor(math.log10(distance)))
    return float(math.floor(score * scale) / scale)
