"""Scoring the example papers of a buzzword to a feed's taste."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from brundage.context import Context
from brundage.domain import Paper
from brundage.errors import BrundageError
from brundage.models.registry import load_model
from brundage.store.papers import get_papers

if TYPE_CHECKING:
    from brundage.scoring.scorer import Scorer

log = logging.getLogger(__name__)


@dataclass
class ExampleScorer:
    """It loads the model only if there are examples, and never the slow sentence encoder."""

    context: Context
    feed: str

    def __call__(self, papers: Sequence[Paper]) -> list[float]:
        from brundage.scoring.batch import Batch

        if len(papers) < 2 or not self._scorer:
            return [0] * len(papers)
        with self.context.db.read() as tx:
            found = get_papers(tx, [paper.id for paper in papers])
        batch = Batch([found[paper.id] for paper in papers])
        scores: list[float] = self._scorer.scores(batch).tolist()
        return scores

    @cached_property
    def _scorer(self) -> "Scorer | None":
        from brundage.editions.topics import topic_scorer

        feed = self.context.settings.feeds[self.feed]
        try:
            if feed.topic:
                return topic_scorer(self.context, self.feed)
            return load_model(self.context, feed.model).scorer
        except BrundageError as error:
            log.info("The buzzwords' examples are the newest, not the best. %s", error)
            return None
