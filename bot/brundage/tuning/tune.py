"""Replaying stored days under other thresholds. Nothing is stored or posted."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from brundage.context import Context
from brundage.domain import Verdict
from brundage.editions.judge import Judge, Judges
from brundage.editions.select import ruling
from brundage.errors import InputError
from brundage.models.registry import load_card
from brundage.models.unseen import FEWEST_UNSEEN_PICKS, curator_of, seen_until
from brundage.progress import progress
from brundage.scoring.batch import NEAR_IDENTICAL, Batch, batches
from brundage.scoring.coverage import covered_days
from brundage.store.hit_rate import liked_since
from brundage.store.papers import papers_of_day, papers_per_day
from brundage.tuning.thresholds import Outcome, Replay, ScoredDay, with_room_for

# Enough for variety to pass over some, and for examples at every threshold shown.
_CONTENDERS_A_POST, _FEWEST_CONTENDERS = 2, 60
# A day with under this share of a full day's papers holds only some that were looked up.
_THIN_DAY = 0.2
_FEWEST_UNSEEN_DAYS = 5
# Earlier picks show the curator's usual pace and delay.
_LEAD_IN = timedelta(days=60)


class Basis(StrEnum):
    """Where expected precision comes from."""

    PICKS = "picks"
    SCORES = "scores"
    NONE = "none"


@dataclass(frozen=True)
class Request:
    days: int
    feed: str | None = None
    model: str | None = None
    until: date | None = None
    papers_a_day: float | None = None
    precision: float | None = None


@dataclass(frozen=True)
class Tuning:
    """`seen_days` counts the replayed days that the model learnt from."""

    request: Request
    judge: Judge
    replay: Replay
    basis: Basis
    curator: str | None
    seen_days: int
    ladder: list[Outcome]
    advice: Outcome | None
    is_default_feed: bool


def tune(context: Context, request: Request) -> Tuning:
    name, feed = context.settings.feed_named(request.feed)
    is_topic = feed.topic is not None
    if is_topic and (request.precision or request.model):
        raise InputError(
            f"{name} is a topic feed, with no curator or model, so --precision and --model do not "
            "apply. Use --papers-a-day, or name another feed with --feed."
        )
    judge = Judges(context).of(name, request.model)
    stored = _full_days(context, request)
    seen, curator = date.min, None
    if not is_topic:
        card = load_card(context, judge.model, judge.model_version)
        seen, curator = (
            seen_until(context, judge.model, card),
            curator_of(context, judge.model, card),
        )
    unseen = [day for day in stored if day > seen]
    recent = (unseen if len(unseen) >= _FEWEST_UNSEEN_DAYS else stored)[-request.days :]
    judged, picks = _judged(context, curator, unseen, request.days) if curator else ([], set())

    most = with_room_for(feed, request.papers_a_day or 1).max_papers
    scored = _score_days(context, judge, sorted({*recent, *judged}), picks, most)
    basis = Basis.NONE if is_topic else Basis.PICKS if judged else Basis.SCORES
    measured = recent if basis == Basis.SCORES else judged
    replay = Replay([scored[day] for day in recent], [scored[day] for day in measured])
    advice = None
    if request.papers_a_day is not None:
        advice = replay.for_volume(feed, request.papers_a_day)
    elif request.precision is not None:
        advice = replay.for_precision(feed, request.precision)
    seen_days = sum(day <= seen for day in recent)
    ladder, is_default_feed = replay.ladder(feed), not context.settings.has_own_feeds
    return Tuning(
        request, judge, replay, basis, curator, seen_days, ladder, advice, is_default_feed
    )


def _full_days(context: Context, request: Request) -> list[date]:
    with context.db.read() as tx:
        counts = papers_per_day(tx, last=request.until or date.max)
    if not counts:
        raise InputError(
            f"No papers{f' up to {request.until}' if request.until else ''} are stored to tune on. "
            "Store a few weeks of them with `brundage backfill --since DATE`."
        )
    full_day = _usual_size(dict(list(counts.items())[-3 * request.days :]))
    return [day for day, papers in counts.items() if papers >= _THIN_DAY * full_day]


def _usual_size(counts: Mapping[date, int]) -> int:
    """Of the median paper's day, since days of stray papers may outnumber the full ones."""
    sizes = sorted(counts.values())
    remaining = sum(sizes) / 2
    while (remaining := remaining - sizes[-1]) > 0:
        sizes.pop()
    return sizes[-1]


def _judged(
    context: Context, curator: str, unseen: list[date], most_days: int
) -> tuple[list[date], set[str]]:
    """The latest unseen days that the curator has been through, and their picks."""
    if not unseen:
        return [], set()
    start = unseen[0] - _LEAD_IN
    with context.db.read() as tx:
        liked = liked_since(tx, curator, start)
        listed = papers_per_day(tx, start)
    today = context.clock.now().date()
    covered = covered_days(liked.values(), listed, max(today, unseen[-1]))
    picks_per_day = Counter(day for day, _ in liked.values())
    days = [day for day in unseen if day in covered and day != today][-most_days:]
    if sum(picks_per_day[day] for day in days) < FEWEST_UNSEEN_PICKS:
        return [], set()
    return days, set(liked)


def _score_days(
    context: Context, judge: Judge, days: list[date], picks: Collection[str], most_posted: int
) -> dict[date, ScoredDay]:
    kept = max(_CONTENDERS_A_POST * most_posted, _FEWEST_CONTENDERS)
    scored = {}
    with progress("Scoring days", len(days)) as advance:
        for day in days:
            scored[day] = _score_day(context, judge, day, picks, kept)
            advance(1)
    return scored


def _score_day(
    context: Context, judge: Judge, day: date, picks: Collection[str], kept: int
) -> ScoredDay:
    """Without `picks`, a paper's score stands for its chance to be one."""
    with context.db.read() as tx:
        papers = papers_of_day(tx, day)
    scores = [score for batch in batches(papers) for score in judge.scorer.scores(batch).tolist()]
    rulings = [ruling(paper, judge.feed, judge.steering) for paper in papers]
    rows = [row for row, verdict in enumerate(rulings) if verdict in (None, Verdict.ALWAYS)]
    rows.sort(key=lambda row: (rulings[row] is None, -scores[row]))
    contenders = [papers[row] for row in rows[:kept]]
    alike: frozenset[tuple[int, int]] = frozenset()
    if contenders and judge.feed.variety:
        pairs = (Batch(contenders).similarity(range(len(contenders))) > NEAR_IDENTICAL).nonzero()
        alike = frozenset(zip(pairs[0].tolist(), pairs[1].tolist(), strict=True))
    hits = [float(papers[row].id in picks) if picks else scores[row] for row in rows]
    return ScoredDay(day, [scores[row] for row in rows], hits, contenders, alike)
