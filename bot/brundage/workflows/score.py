"""Scoring a file of papers, storing nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from brundage.context import Context
from brundage.domain import Paper
from brundage.errors import InputError
from brundage.models.registry import load_model
from brundage.papers.files import read_and_report
from brundage.parallel import in_parallel
from brundage.scoring.batch import Batch, batches
from brundage.scoring.scorer import Scorer
from brundage.text.cleaning import counted

# For fewer, a second thread saves too little time for the memory that it takes.
_PAPERS_WORTH_A_THREAD = 2000


def score_file(context: Context, name: str, path: Path) -> Iterator[list[tuple[str, float]]]:
    """Ids and scores, a batch at a time, by a model or a topic feed.

    Bad records are reported, and raise InputError once the good ones have been yielded.
    """
    scorer, bad_records = _scorer_named(context, name), 0
    for chunk in read_and_report(path, "Scoring"):
        bad_records += len(chunk.bad)
        for batch in _prepared(chunk.papers):
            ids = [paper.id for paper in batch.papers]
            yield list(zip(ids, scorer.scores(batch).tolist(), strict=True))
    if bad_records:
        raise InputError(f"{path}: {counted(bad_records, 'bad record')} could not be scored.")


def _prepared(papers: Sequence[Paper]) -> Iterator[Batch]:
    """Finding the words is all NumPy, and so can run ahead of the rest of scoring."""

    def with_words(batch: Batch) -> Batch:
        batch.bag("text")
        return batch

    if len(papers) < _PAPERS_WORTH_A_THREAD:
        return batches(papers)
    return in_parallel(with_words, batches(papers), threads=1)


def _scorer_named(context: Context, name: str) -> Scorer:
    feed = context.settings.feeds.get(name)
    if feed and feed.topic:
        from brundage.editions.topics import topic_scorer

        return topic_scorer(context, name)
    return load_model(context, name).scorer
