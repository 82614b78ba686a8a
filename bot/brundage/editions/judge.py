"""Score papers for feeds and apply each feed's rules. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.domain import Entry, Paper, Verdict
from brundage.editions.select import ruling, select_papers
from brundage.models.registry import load_model
from brundage.scoring.batch import NEAR_IDENTICAL, Batch
from brundage.scoring.scorer import Scorer
from brundage.store.editions import already_chosen
from brundage.store.papers import papers_to_score

# A usual day fits one batch. More is read in several, so that memory stays flat.
PAPERS_PER_BATCH = 2000
_NEAR_MISSES = 10
# The sentence encoder is slow, so it reads only the papers that could make a thread.
_MOST_ENCODED = 100


@dataclass(frozen=True)
class Judge:
    """A feed with the model that scores for it. `ignores_posted` is for replaying a day."""

    name: str
    feed: FeedSettings
    model: str
    model_version: int | None
    scorer: Scorer
    ignores_posted: bool = False


class Judges:
    """Loads each model once, however many feeds use it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._loaded: dict[str, tuple[int | None, Scorer]] = {}

    def of(self, name: str, model: str | None = None) -> Judge:
        """`model`, if given, scores instead of the feed's own model or topic."""
        feed = self._context.settings.feeds[name]
        if feed.topic and not model:
            from brundage.editions.topics import topic_scorer

            return Judge(name, feed, "topic", None, topic_scorer(self._context, name))
        model = model or feed.model
        if model not in self._loaded:
            loaded = load_model(self._context, model, most_read=_MOST_ENCODED)
            self._loaded[model] = loaded.version, loaded.scorer
        return Judge(name, feed, model, *self._loaded[model])


def judge_papers(
    context: Context, judges: Sequence[Judge], paper_ids: Sequence[str]
) -> Iterator[tuple[Judge, tuple[Entry, ...]]]:
    """For each feed, its chosen papers and near misses. All share one pass over the texts."""
    if len(paper_ids) > PAPERS_PER_BATCH:
        paper_ids = _shortlist(context, judges, paper_ids)
    batch = Batch(_papers(context, paper_ids))
    for judge, scores in _scored(judges, batch):
        verdicts = decide(judge, batch, scores, _posted(context, judge, paper_ids))
        kept = list(verdicts)[: sum(v.chosen for v in verdicts.values()) + _NEAR_MISSES]
        entries = []
        for row, reason in zip(kept, judge.scorer.reasons(batch, kept), strict=True):
            entries.append(Entry(batch.papers[row], scores[row], verdicts[row], reason))
        yield judge, tuple(entries)


def decide(
    judge: Judge, batch: Batch, scores: Sequence[float], posted: set[str]
) -> dict[int, Verdict]:
    """A verdict for every row of the batch, with look-alikes judged by their words."""

    def too_similar(row: int, chosen: Sequence[int]) -> bool:
        return bool(chosen) and bool(batch.similarity([row, *chosen])[0, 1:].max() > NEAR_IDENTICAL)

    return select_papers(batch.papers, scores, judge.feed, posted, too_similar)


def _scored(judges: Sequence[Judge], batch: Batch) -> Iterator[tuple[Judge, list[float]]]:
    """A model scores the batch once, however many feeds use it."""
    by_scorer: dict[int, list[float]] = {}
    for judge in judges:
        if (key := id(judge.scorer)) not in by_scorer:
            by_scorer[key] = judge.scorer.scores(batch).tolist()
        yield judge, by_scorer[key]


def _shortlist(context: Context, judges: Sequence[Judge], paper_ids: Sequence[str]) -> list[str]:
    """The papers that any of the feeds might choose, or show as a near miss."""
    best: dict[str, list[tuple[bool, float, str]]] = {judge.name: [] for judge in judges}
    for start in range(0, len(paper_ids), PAPERS_PER_BATCH):
        ids = paper_ids[start : start + PAPERS_PER_BATCH]
        batch = Batch(_papers(context, ids))
        for judge, scores in _scored(judges, batch):
            posted, ranked = _posted(context, judge, ids), best[judge.name]
            for paper, score in zip(batch.papers, scores, strict=True):
                verdict = ruling(paper, judge.feed)
                if paper.id not in posted and verdict in (None, Verdict.ALWAYS):
                    ranked.append((verdict == Verdict.ALWAYS, score, paper.id))
            # Twice what an edition holds, because look-alikes are yet to be left out.
            room = 2 * (judge.feed.max_papers + _NEAR_MISSES)
            best[judge.name] = sorted(ranked, reverse=True)[:room]
    return sorted({paper_id for ranked in best.values() for *_, paper_id in ranked})


def _posted(context: Context, judge: Judge, paper_ids: Sequence[str]) -> set[str]:
    with context.db.read() as tx:
        return set() if judge.ignores_posted else already_chosen(tx, judge.name, paper_ids)


def _papers(context: Context, paper_ids: Sequence[str]) -> list[Paper]:
    with context.db.read() as tx:
        return list(papers_to_score(tx, paper_ids).values())
