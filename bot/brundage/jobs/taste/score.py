"""Scoring a file of papers, storing nothing."""

from collections.abc import Callable
from pathlib import Path

from brundage.domain import Paper
from brundage.errors import InputError
from brundage.jobs.context import Context
from brundage.jobs.taste.models import load_model
from brundage.scoring.batch import batches
from brundage.scoring.scorer import Scorer
from brundage.sources.paper_files import read_and_report
from brundage.text.cleaning import counted


def scorer_named(context: Context, name: str) -> Scorer:
    feed = context.settings.feeds.get(name)
    if feed and feed.topic:
        from brundage.jobs.editions.topics import topic_scorer

        return topic_scorer(context, name)
    return load_model(context, name).scorer


def score_file(scorer: Scorer, path: Path, show: Callable[[Paper, float], None]) -> None:
    """Bad records are reported, and raise InputError once the good ones have been shown."""
    bad_records = 0
    for chunk in read_and_report(path, "Scoring"):
        bad_records += len(chunk.bad)
        for batch in batches([*chunk.stated, *chunk.estimated]):
            for paper, score in zip(batch.papers, scorer.scores(batch).tolist(), strict=True):
                show(paper, score)
    if bad_records:
        raise InputError(f"{path}: {counted(bad_records, 'bad record')} could not be scored.")
