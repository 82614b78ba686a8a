"""Steering a model that is not the reader's own, and so is not trained on their thumbs.

`benchmarks/thumbs.py` measures the effect.
"""

from collections.abc import Sequence

import numpy as np

from brundage.context import Context
from brundage.domain import Paper
from brundage.scoring.batch import Batch
from brundage.scoring.scorer import (
    Influence,
    Scorer,
    TrainedScorer,
    log_odds,
    probability,
    strongest_first,
)
from brundage.scoring.terms import Array
from brundage.scoring.topic_space import shipped_space
from brundage.store.papers import get_papers
from brundage.store.thumbs import thumbs_curator, thumbs_of

_MOST_THUMBS = 200  # The latest of each kind.
_LOG_ODDS_PER_COSINE_TO_LIKED = 30
_LIKES_FOR_HALF_THE_PULL = 2
# A paper as near to the likes as this keeps its score, so about as many pass as before.
_NEUTRAL_COSINE = 0.4
# Most rejected papers are near misses, so a rejection counts only against papers much like it.
_ALIKE_COSINE = 0.5
_LOG_ODDS_PER_COSINE_TO_REJECTED = 5
_REJECTIONS_THAT_ADD_UP = 3


def steered(context: Context, feed: str, scorer: TrainedScorer) -> Scorer:
    """The scorer itself if the feed has no thumbs, or if its model was trained on them."""
    settings = context.settings
    with context.db.read() as tx:
        if thumbs_curator(tx, settings, feed) == settings.feeds[feed].model:
            return scorer
        thumbs = thumbs_of(tx, settings, feed)
        liked = get_papers(tx, [t.paper_id for t in thumbs if t.liked][:_MOST_THUMBS])
        rejected = get_papers(tx, [t.paper_id for t in thumbs if not t.liked][:_MOST_THUMBS])
    if not (liked or rejected):
        return scorer
    return SteeredScorer(scorer, list(liked.values()), list(rejected.values()))


class SteeredScorer:
    def __init__(
        self, scorer: TrainedScorer, liked: Sequence[Paper], rejected: Sequence[Paper]
    ) -> None:
        self.unsteered = scorer
        self._liked = _embeddings(Batch(liked)) if liked else None
        self._rejected = _embeddings(Batch(rejected)) if rejected else None

    def scores(self, batch: Batch) -> Array:
        steered, embeddings = log_odds(self.unsteered.scores(batch)), _embeddings(batch)
        if self._liked is not None:
            pull = self._liked.sum(axis=0) / (len(self._liked) + _LIKES_FOR_HALF_THE_PULL)
            nearness = embeddings @ pull - _NEUTRAL_COSINE * np.linalg.norm(pull)
            steered += _LOG_ODDS_PER_COSINE_TO_LIKED * nearness
        if self._rejected is not None:
            nearest = np.sort(embeddings @ self._rejected.T)[:, -_REJECTIONS_THAT_ADD_UP:]
            likeness = (nearest - _ALIKE_COSINE).clip(0).sum(axis=1)
            steered -= _LOG_ODDS_PER_COSINE_TO_REJECTED * likeness
        return probability(steered)

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        alone = batch.only([row])
        pull = float(log_odds(self.scores(alone))[0] - log_odds(self.unsteered.scores(alone))[0])
        own = Influence("meaning", "nearness to the papers with thumbs", pull)
        return strongest_first([own, *self.unsteered.influences(batch, row)])


def _embeddings(batch: Batch) -> Array:
    return shipped_space().embed_papers(batch).directions
