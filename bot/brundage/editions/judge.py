"""Score papers for feeds and apply each feed's rules. Nothing is stored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.domain import Entry, Paper, Verdict
from brundage.editions.select import UNSTEERED, Steering, ruling, select_papers
from brundage.editions.steered import steered
from brundage.editions.steering import steering_of
from brundage.models.registry import load_model
from brundage.scoring.batch import NEAR_IDENTICAL, Batch
from brundage.scoring.scorer import Scorer, TrainedScorer
from brundage.store.editions import already_chosen
from brundage.store.papers import get_papers

# A usual day fits one batch. More is read in several, so that memory stays flat.
PAPERS_PER_BATCH = 2000
_NEAR_MISSES = 10
# These are never shown, not even as near misses.
_UNWANTED = (Verdict.REJECTED, Verdict.MUTED, Verdict.OTHER_CATEGORY)


@dataclass(frozen=True)
class Judge:
    """A feed with the model that scores for it. `ignores_posted` is for replaying a day."""

    name: str
    feed: FeedSettings
    model: str
    model_version: int | None
    scorer: Scorer
    steering: Steering = UNSTEERED
    ignores_posted: bool = False


@dataclass(frozen=True)
class Judgement:
    """The chosen papers and near misses, and the ids of all that the feed read, best first."""

    entries: tuple[Entry, ...]
    ranking: list[str]


class Judges:
    """Loads each model once, however many feeds use it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._loaded: dict[str, tuple[int | None, TrainedScorer]] = {}

    def of(self, name: str, model: str | None = None) -> Judge:
        """`model`, if given, scores instead of the feed's own model or topic."""
        context = self._context
        feed = context.settings.feed_rules(name)
        with context.db.read() as tx:
            steering = steering_of(tx, context.settings, name, model)
        if feed.topic and not model:
            from brundage.editions.topics import topic_scorer

            return Judge(name, feed, "topic", None, topic_scorer(context, name), steering)
        model = model or feed.model
        if model not in self._loaded:
            loaded = load_model(context, model)
            self._loaded[model] = loaded.version, loaded.scorer
        version, trained = self._loaded[model]
        scorer = trained if feed.topic else steered(context, name, trained)
        return Judge(name, feed, model, version, scorer, steering)


def judge_papers(
    context: Context, judges: Sequence[Judge], paper_ids: Sequence[str]
) -> Iterator[tuple[Judge, Judgement]]:
    """All feeds share one pass over the texts."""
    # For each feed, the score of every paper in its categories.
    read: dict[str, dict[str, float]] = {judge.name: {} for judge in judges}
    if len(paper_ids) > PAPERS_PER_BATCH:
        paper_ids = _shortlist(context, judges, paper_ids, read)
    batch = Batch(_papers(context, paper_ids))
    for judge, scores in _scored(judges, batch):
        verdicts = decide(judge, batch, scores, _posted(context, judge, paper_ids))
        wanted = [row for row, verdict in verdicts.items() if verdict not in _UNWANTED]
        kept = wanted[: sum(verdict.chosen for verdict in verdicts.values()) + _NEAR_MISSES]
        entries = [Entry(batch.papers[row], scores[row], verdicts[row]) for row in kept]
        scored = read[judge.name] | _covered(judge, batch, scores)
        ranking = sorted(scored, key=lambda paper_id: (-scored[paper_id], paper_id))
        yield judge, Judgement(tuple(entries), ranking)


def decide(
    judge: Judge, batch: Batch, scores: Sequence[float], posted: set[str]
) -> dict[int, Verdict]:
    """A verdict for every row of the batch, with look-alikes judged by their words."""

    def too_similar(row: int, chosen: Sequence[int]) -> bool:
        return bool(chosen) and bool(batch.similarity([row, *chosen])[0, 1:].max() > NEAR_IDENTICAL)

    return select_papers(batch.papers, scores, judge.feed, posted, too_similar, judge.steering)


def _scored(judges: Sequence[Judge], batch: Batch) -> Iterator[tuple[Judge, list[float]]]:
    return ((judge, batch.scored_by(judge.scorer).tolist()) for judge in judges)


def _covered(judge: Judge, batch: Batch, scores: Sequence[float]) -> dict[str, float]:
    scored = zip(batch.papers, scores, strict=True)
    return {paper.id: score for paper, score in scored if judge.feed.covers(paper.categories)}


def _shortlist(
    context: Context,
    judges: Sequence[Judge],
    paper_ids: Sequence[str],
    read: dict[str, dict[str, float]],
) -> list[str]:
    """The papers that any of the feeds might choose, or show as a near miss. It fills `read`."""
    # Papers that match an always rule have a list of their own, so that they push out no other.
    candidates: dict[tuple[str, Verdict | None], list[str]] = defaultdict(list)
    for start in range(0, len(paper_ids), PAPERS_PER_BATCH):
        ids = paper_ids[start : start + PAPERS_PER_BATCH]
        batch = Batch(_papers(context, ids))
        for judge, scores in _scored(judges, batch):
            read[judge.name] |= _covered(judge, batch, scores)
            posted = _posted(context, judge, ids)
            for paper in batch.papers:
                if paper.id not in posted:
                    verdict = ruling(paper, judge.feed, judge.steering)
                    candidates[judge.name, verdict].append(paper.id)
    shortlist: set[str] = set()
    for judge, verdict in product(judges, (Verdict.ALWAYS, None)):
        score_of = read[judge.name].__getitem__
        best = sorted(candidates[judge.name, verdict], key=score_of, reverse=True)
        # Twice what an edition holds, because look-alikes are yet to be left out.
        shortlist.update(best[: 2 * (judge.feed.max_papers + _NEAR_MISSES)])
    return sorted(shortlist)


def _posted(context: Context, judge: Judge, paper_ids: Sequence[str]) -> set[str]:
    with context.db.read() as tx:
        return set() if judge.ignores_posted else already_chosen(tx, judge.name, paper_ids)


def _papers(context: Context, paper_ids: Sequence[str]) -> list[Paper]:
    with context.db.read() as tx:
        return list(get_papers(tx, paper_ids).values())
