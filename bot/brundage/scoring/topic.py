"""The scorer of a topic feed: how near a paper is to the topic, in meaning and in its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from brundage.scoring.batch import Batch
from brundage.scoring.scorer import Influence, probability
from brundage.scoring.terms import Array, Bag, look_up
from brundage.scoring.topic_space import Embeddings, TopicSpace, known_terms, topic_bags

# What shared words and a mentioned keyword add to the cosine of meanings.
_WORDING_WEIGHT = 0.6
_MENTION_WEIGHT = 0.125
_LOG_ODDS_PER_COSINE = 10
_LOG_ODDS_PER_SURE_MENTION = 0.3
_TERMS_FOR_A_REASON = 12


@dataclass(frozen=True)
class Keyword:
    """A paper mentions it if it has all of `keys`. From `sure_from` mentions it is on the topic."""

    text: str
    keys: Array
    relative_idf: float  # From 0 to 1.
    sure_from: float

    def mentions(self, batch: Batch) -> Array:
        """1 for one in the abstract, 2 for one in the title, and slowly growing with more."""
        total = np.zeros(len(batch.papers))
        for bag in topic_bags(batch):
            total += np.min([_weighted_sum(bag, k, np.ones(1)) for k in self.keys[:, None]], axis=0)
        return total


@dataclass(frozen=True)
class TopicScorer:
    """`direction` is the topic's meaning; `keys` and `weights` are its very words.

    A paper whose nearness is `bar` scores 0.5.
    """

    space: TopicSpace
    direction: Array
    keys: Array
    weights: Array
    keywords: Sequence[Keyword]
    bar: float

    def scores(self, batch: Batch) -> Array:
        embeddings = self.space.embed_papers(batch)
        meaning = (embeddings.directions * self.direction).sum(axis=1)
        shared = sum(_weighted_sum(bag, self.keys, self.weights) for bag in topic_bags(batch))
        named, sure = np.zeros((2, len(batch.papers)))
        for keyword in self.keywords:
            mentions = keyword.mentions(batch)
            named = np.maximum(named, keyword.relative_idf * np.log1p(mentions))
            sure = np.maximum(sure, mentions * (mentions >= keyword.sure_from))
        wording = np.minimum(shared / embeddings.lengths.clip(1), 1)
        nearness = meaning + _WORDING_WEIGHT * wording + _MENTION_WEIGHT * named
        log_odds = _LOG_ODDS_PER_COSINE * (nearness - self.bar)
        lifted = np.logaddexp(0, log_odds) + _LOG_ODDS_PER_SURE_MENTION * sure
        return probability(np.where(sure > 0, lifted, log_odds))

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        """The paper's terms that draw it most towards the topic, with the log-odds they add."""
        return self._strongest(batch, [row])[0]

    def _strongest(self, batch: Batch, wanted: Sequence[int]) -> list[list[Influence]]:
        few = batch.only(wanted)
        terms = few.bag("text").keys
        terms = terms[self.space.knows(terms) | look_up(self.keys, terms)[1]]
        rows, columns, strengths = known_terms(topic_bags(few), terms)
        keys, embeddings = terms[columns], self.space.embed_papers(batch)
        effects = strengths * self._effects(keys, embeddings, np.array(wanted, int)[rows])
        tops = [
            start + np.argsort(-effects[start:end])[:_TERMS_FOR_A_REASON]
            for start, end in pairwise(np.searchsorted(rows, range(len(wanted) + 1)))
        ]
        spelled = few.spell("text", np.array([key for top in tops for key in keys[top]]))
        return [
            [Influence("text", spelled[int(keys[i])], float(effects[i])) for i in top]
            for top in tops
        ]

    def _effects(self, keys: Array, embeddings: Embeddings, rows: Array) -> Array:
        """The log-odds of one mention of each term, in the paper of the matching row."""
        effects = self.space.pulls(keys, self.direction) / embeddings.sum_lengths[rows].clip(1e-6)
        indices, is_shared = look_up(self.keys, keys)
        shared = self.weights[indices[is_shared]] / embeddings.lengths[rows[is_shared]].clip(1)
        effects[is_shared] += _WORDING_WEIGHT * shared
        scaled: Array = _LOG_ODDS_PER_COSINE * effects
        return scaled


def _weighted_sum(bag: Bag, keys: Array, weights: Array) -> Array:
    """Reads only these terms' part of the bag, so that one more topic costs little."""
    indices, found = look_up(bag.keys, keys)
    starts, ends = bag.starts[indices[found]], bag.starts[indices[found] + 1]
    counts = ends - starts
    cells = np.arange(counts.sum()) + np.repeat(ends - np.cumsum(counts), counts)
    values = bag.strengths[cells] * np.repeat(weights[found], counts)
    return np.bincount(bag.rows[cells], values, bag.size)
