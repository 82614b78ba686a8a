"""Learning the word vectors of topic feeds, from texts and authors. Categories play no part."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd

from brundage.domain import Paper
from brundage.scoring.batch import batches
from brundage.scoring.bylines import Bylines
from brundage.scoring.terms import Array, bag_of_words, words_of
from brundage.scoring.topic_space import (
    TopicSpace,
    known_terms,
    rounded,
    topic_bags,
    unit,
)
from brundage_training.contrastive import coauthorship_of, train_vectors
from brundage_training.matrices import papers_per_term

_DIMENSIONS = 192
_FEWEST_PAPERS_FOR_A_WORD = 8
_FEWEST_PAPERS_FOR_A_PAIR = 20
# A pair is a term if it accounts for this share of its rarer word, and neither word is everywhere.
_LEAST_SHARE_OF_A_PAIR = 0.03
_SHARE_OF_A_FUNCTION_WORD = 0.4
_EPOCHS = 10
_SELF_PAIRED_SHARE = 0.4
_LEAST_SPREAD = 1e-6


def learn_space(papers: Sequence[Paper], dimensions: int = _DIMENSIONS) -> TopicSpace:
    keys, counts = _vocabulary(papers)
    idf = np.log(len(papers) / counts).astype(np.float32)
    texts = _tf_idf(papers, keys, idf)
    main = randomized_svd(texts, 2 * dimensions, n_iter=3, random_state=0)[2].T
    coauthorship = coauthorship_of(Bylines.of(papers))
    start = _first_guess(texts, coauthorship, main, dimensions)
    vectors = train_vectors(texts, coauthorship, start, _EPOCHS * len(papers), _SELF_PAIRED_SHARE)
    return TopicSpace(keys, idf, *rounded(vectors), unit(texts @ vectors).mean(axis=0))


def _first_guess(
    texts: sparse.csr_array, coauthorship: sparse.csr_array, main: Array, dimensions: int
) -> Array:
    """Of the texts' main directions, those along which papers by the same authors agree most."""
    papers = texts @ main
    papers -= papers.mean(axis=0)
    between = papers.T @ (coauthorship @ papers / np.maximum(coauthorship.sum(axis=1), 1)[:, None])
    # Texts that repeat each other may not spread along every direction.
    spread = papers.T @ papers + _LEAST_SPREAD * len(papers) * np.eye(len(between))
    agreement, axes = linalg.eigh(between + between.T, spread)
    vectors: Array = main @ (axes * np.sqrt(np.abs(agreement)))[:, -dimensions:]
    return vectors


def _vocabulary(papers: Sequence[Paper]) -> tuple[Array, Array]:
    """Sorted keys, and the number of papers that use each."""
    bags = [batch.bag("text") for batch in batches(papers)]
    keys, counts = papers_per_term(bags, _FEWEST_PAPERS_FOR_A_WORD)
    spelled: dict[int, str] = {}
    for batch in batches(papers):
        spelled |= batch.spell("text", np.setdiff1d(keys, np.fromiter(spelled, np.uint32)))
    words = [words_of(spelled[key]) for key in keys.tolist()]

    def counts_of(index: int) -> Array:
        rows, columns, _ = bag_of_words([some[index] for some in words]).known(keys)
        return np.bincount(rows, counts[columns], len(keys))

    first, last = counts_of(0), counts_of(-1)
    belong_together = (
        (counts >= _FEWEST_PAPERS_FOR_A_PAIR)
        & (counts >= _LEAST_SHARE_OF_A_PAIR * np.minimum(first, last))
        & (np.maximum(first, last) < _SHARE_OF_A_FUNCTION_WORD * len(papers))
    )
    kept = belong_together | [len(some) == 1 for some in words]
    return keys[kept], counts[kept]


def _tf_idf(papers: Sequence[Paper], keys: Array, idf: Array) -> sparse.csr_array:
    parts = []
    for batch in batches(papers):
        rows, columns, strengths = known_terms(topic_bags(batch), keys)
        values = strengths * idf[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows] + 1e-9
        parts.append(sparse.csr_array((values, (rows, columns)), (len(batch.papers), len(keys))))
    return sparse.vstack(parts, format="csr")
