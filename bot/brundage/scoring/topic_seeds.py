"""From a topic's seeds (keywords, a sentence, example papers) to its scorer."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from brundage.domain import Paper
from brundage.scoring.batch import Batch
from brundage.scoring.terms import Array, bag_of_words, words_of
from brundage.scoring.topic import Keyword, TopicScorer
from brundage.scoring.topic_space import TopicSpace, known_terms, topic_bags, unit

# What each says of the topic, counted in examples.
_KEYWORD_WEIGHT = 2.0
_DESCRIPTION_WEIGHT = 3.0

_USUAL_BAR = 0.52
# A sentence alone has looser words than a paper, and no keyword whose mention would lift one.
_BAR_FOR_A_SENTENCE = 0.42
_LOWEST_BAR, _HIGHEST_BAR = 0.5, 0.68
# Shared words and keywords lift a paper on the topic by about this much more than its meaning.
_ABOVE_THE_SEEDS = 0.06
_FEWEST_EXAMPLES_TO_SHOW_BREADTH = 3
_TURN_FROM_REJECTED = 0.6
_REJECTIONS_FOR_HALF_A_TURN = 3
_A_MENTION, _A_MENTION_IN_THE_TITLE = 1, 2
# The words of a wish are rare in abstracts, and so would pass for the topic's own.
_WISHING = re.compile(
    r"\b(?:i|am|we|my|me|interested|interests?|want|follow|like|papers?|preprints?|articles?|"
    r"research|work|about|anything|everything|new|recent|latest|how|what|why)\b",
    re.IGNORECASE,
)


def make_topic(
    space: TopicSpace, keywords: Sequence[str], description: str, examples: Sequence[Paper]
) -> TopicScorer:
    texts = [*keywords, _WISHING.sub(",", description)] if description else keywords
    seeds = Batch([*(Paper("", date.min, text) for text in texts), *examples])
    weights = np.ones(len(seeds.papers))
    weights[: len(texts)] = _DESCRIPTION_WEIGHT
    weights[: len(keywords)] = _KEYWORD_WEIGHT

    keys = _terms(space, seeds)
    idf = space.idf_of(keys)
    rows, columns, strengths = known_terms(topic_bags(seeds), keys)
    values = strengths * idf[columns]
    lengths = np.sqrt(np.bincount(rows, values**2, len(weights))).clip(1e-6)
    wording = unit(np.bincount(columns, values * (weights / lengths)[rows], len(keys)))

    # Of "sourdough at home" the space knows only "home", which must not pass for the topic.
    embeddings = space.embed(topic_bags(seeds))
    understood = embeddings.lengths / lengths
    weights *= understood
    direction = (unit(weights @ embeddings.directions) * understood.max()).astype(np.float32)
    shows_breadth = len(examples) >= _FEWEST_EXAMPLES_TO_SHOW_BREADTH
    usual_bar = _USUAL_BAR if keywords or examples else _BAR_FOR_A_SENTENCE
    return TopicScorer(
        space,
        direction,
        keys,
        wording * idf,
        [_keyword(space, text, stands_alone=len(weights) == 1) for text in keywords],
        _bar(embeddings.directions, weights) if shows_breadth else usual_bar,
    )


def steered_from(topic: TopicScorer, rejected: Sequence[Paper]) -> TopicScorer:
    """Turn away from what sets these papers apart from the topic, not from what they share."""
    if not rejected:
        return topic
    length, along = np.linalg.norm(topic.direction), unit(topic.direction)
    theirs = topic.space.embed(topic_bags(Batch(rejected))).directions.sum(axis=0)
    aside = (theirs - (theirs @ along) * along) / (len(rejected) + _REJECTIONS_FOR_HALF_A_TURN)
    return replace(topic, direction=length * unit(along - _TURN_FROM_REJECTED * aside))


def _terms(space: TopicSpace, seeds: Batch) -> Array:
    """A word that the space lacks is mostly a name, and kept; such a pair is mostly chance."""
    words = {word for seed in seeds.papers for word in words_of(f"{seed.title} {seed.abstract}")}
    terms = seeds.bag("text").keys
    kept: Array = terms[space.knows(terms) | np.isin(terms, bag_of_words(list(words)).keys)]
    return kept


def _keyword(space: TopicSpace, text: str, stands_alone: bool) -> Keyword:
    keys = bag_of_words([text]).keys
    if not space.knows(bag_of_words(words_of(text)).keys).all():
        # A word too new or rare to have a vector names its topic exactly.
        return Keyword(text, keys, 1, _A_MENTION)
    relative_idf = float(space.idf_of(keys[space.knows(keys)]).max() / space.idf.max())
    return Keyword(text, keys, relative_idf, _A_MENTION_IN_THE_TITLE if stands_alone else math.inf)


def _bar(directions: Array, weights: Array) -> float:
    """How near one more paper like the seeds would come. A narrow topic asks for more."""
    length, squares = float(np.linalg.norm(weights @ directions)), float(weights @ weights)
    pairs = float(weights.sum()) ** 2 - squares
    if min(pairs, length) < 1e-3:
        return _USUAL_BAR
    mean_cosine = (length**2 - squares) / pairs
    nearness = mean_cosine * float(weights.sum()) / length
    return min(max(nearness + _ABOVE_THE_SEEDS, _LOWEST_BAR), _HIGHEST_BAR)
