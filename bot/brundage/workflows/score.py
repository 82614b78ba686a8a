"""Scoring a file of papers, storing nothing."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from brundage.context import Context
from brundage.errors import InputError
from brundage.models.registry import load_model
from brundage.papers.files import Chunk, read_and_report, read_chunks
from brundage.scoring.batch import batches
from brundage.scoring.scorer import Scorer
from brundage.store.papers import ids_of_day
from brundage.text.cleaning import counted
from brundage.text.listings import listing_of, serial


def score_file(context: Context, name: str, path: Path) -> Iterator[list[tuple[str, float]]]:
    """Ids and scores, a batch at a time, by a model or a topic feed.

    Bad records are reported, and raise InputError once the good ones have been yielded.
    """
    scorer, bad_records, failure = _scorer_named(context, name), 0, None
    chunks: Iterable[Chunk] = read_and_report(path, "Scoring")
    if path.is_file():
        listings = _listings(context, read_chunks(path))
    else:
        # A pipe can be read only once.
        held, failure = _until_failure(chunks)
        chunks, listings = held, _listings(context, held)
    for chunk in chunks:
        bad_records += len(chunk.bad)
        papers = [replace(paper, listing=listings.get(paper.day)) for paper in chunk.papers]
        for batch in batches(papers):
            ids = [paper.id for paper in batch.papers]
            yield list(zip(ids, scorer.scores(batch).tolist(), strict=True))
    if failure:
        raise failure
    if bad_records:
        raise InputError(f"{path}: {counted(bad_records, 'bad record')} could not be scored.")


def _scorer_named(context: Context, name: str) -> Scorer:
    feed = context.settings.feeds.get(name)
    if feed and feed.topic:
        from brundage.editions.topics import topic_scorer

        return topic_scorer(context, name)
    return load_model(context, name).scorer


def _until_failure(chunks: Iterable[Chunk]) -> tuple[list[Chunk], InputError | None]:
    held: list[Chunk] = []
    try:
        held.extend(chunks)
    except InputError as failure:
        return held, failure
    return held, None


def _listings(context: Context, chunks: Iterable[Chunk]) -> dict[date, range | None]:
    """Stored papers count too, so that a few papers score as they would among their whole day."""
    serials: dict[date, array[int]] = defaultdict(lambda: array("q"))
    # The reading that scores meets the same fault, and reports it.
    with suppress(InputError):
        for chunk in chunks:
            for paper in chunk.papers:
                serials[paper.day].append(serial(paper.id))
    with context.db.read() as tx:
        return {
            day: listing_of([*some, *map(serial, ids_of_day(tx, day))])
            for day, some in serials.items()
        }
