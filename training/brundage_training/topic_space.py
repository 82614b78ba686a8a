"""Learning the word vectors of topic feeds, from texts and authors. Categories play no part.

A paper's vector is the weighted sum of its terms'. These are trained so that a paper lies nearer
to another by the same authors, and half of its terms nearer to the other half, than to the rest.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd

from brundage.domain import Paper
from brundage.scoring.batch import batches
from brundage.scoring.terms import Array, bag_of_words
from brundage.scoring.topic_space import (
    TopicSpace,
    known_terms,
    rounded,
    topic_bags,
    unit,
    words_of,
)

_DIMENSIONS = 192
_FEWEST_PAPERS_FOR_A_WORD = 8
_FEWEST_PAPERS_FOR_A_PAIR = 20
# A pair is a term if it accounts for this share of its rarer word, and neither word is everywhere.
_LEAST_SHARE_OF_A_PAIR = 0.03
_SHARE_OF_A_FUNCTION_WORD = 0.4
# A name on more papers is several people, and a paper with more names has no one subject.
_MOST_PAPERS_OF_AN_AUTHOR = 40
_MOST_AUTHORS = 30
# A paper with less kinship in all is paired only with itself.
_LEAST_KINSHIP = 0.15

_EPOCHS = 10
_PAIRS_AT_ONCE = 1024
_SHARE_PAIRED_WITH_ITSELF = 0.4
_DROPOUT = 0.25
_TEMPERATURE = 0.1
_STEP = 0.8


def learn_space(papers: Sequence[Paper], dimensions: int = _DIMENSIONS) -> TopicSpace:
    rng = np.random.default_rng(0)
    keys, counts = _vocabulary(papers)
    rarity = np.log(len(papers) / counts).astype(np.float32)
    texts = _tf_idf(papers, keys, rarity)
    kinship = _kinship(papers)
    vectors = _first_guess(texts, kinship, dimensions)
    travelled = np.zeros(len(keys), np.float32)
    for _ in range(_EPOCHS):
        partners, order = _partners(kinship, rng), rng.permutation(len(papers))
        for rows in np.array_split(order, max(len(order) // _PAIRS_AT_ONCE, 1)):
            gradient = _gradient(_views(texts, rows, partners[rows], rng), vectors)
            # AdaGrad, a term at a time.
            travelled += (gradient**2).sum(axis=1)
            vectors -= (_STEP / np.sqrt(travelled + travelled.mean() / 10))[:, None] * gradient
    return TopicSpace(keys, rarity, *rounded(vectors), unit(texts @ vectors).mean(axis=0))


def _vocabulary(papers: Sequence[Paper]) -> tuple[Array, Array]:
    """Sorted keys, and the number of papers that use each."""
    bags = (batch.bag("text") for batch in batches(papers))
    mentions = np.concatenate([np.repeat(bag.keys, np.diff(bag.starts)) for bag in bags])
    keys, counts = np.unique(mentions, return_counts=True)
    common = counts >= _FEWEST_PAPERS_FOR_A_WORD
    keys, counts = keys[common], counts[common]
    spelled: dict[int, str] = {}
    for batch in batches(papers):
        spelled |= batch.spell("text", np.setdiff1d(keys, np.fromiter(spelled, np.uint32)))
    words = [words_of(spelled[key]) for key in keys.tolist()]

    def counts_of(place: int) -> Array:
        rows, columns, _ = bag_of_words([some[place] for some in words]).known(keys)
        return np.bincount(rows, counts[columns], len(keys))

    first, last = counts_of(0), counts_of(-1)
    belong_together = (
        (counts >= _FEWEST_PAPERS_FOR_A_PAIR)
        & (counts >= _LEAST_SHARE_OF_A_PAIR * np.minimum(first, last))
        & (np.maximum(first, last) < _SHARE_OF_A_FUNCTION_WORD * len(papers))
    )
    kept = belong_together | [len(some) == 1 for some in words]
    return keys[kept], counts[kept]


def _tf_idf(papers: Sequence[Paper], keys: Array, rarity: Array) -> sparse.csr_array:
    parts = []
    for batch in batches(papers):
        rows, columns, strengths = known_terms(topic_bags(batch), keys)
        values = strengths * rarity[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows] + 1e-9
        parts.append(sparse.csr_array((values, (rows, columns)), (len(batch.papers), len(keys))))
    return sparse.vstack(parts, format="csr")


def _kinship(papers: Sequence[Paper]) -> sparse.csr_array:
    """For each two papers, a weight that grows with the names they share, rare ones most."""
    teams = [
        sorted(set(names)) if len(names) <= _MOST_AUTHORS else []
        for batch in batches(papers)
        for names in batch.author_labels
    ]
    written = Counter(name for team in teams for name in team)
    names = [name for name, count in written.items() if 1 < count <= _MOST_PAPERS_OF_AN_AUTHOR]
    places = {name: place for place, name in enumerate(names)}
    cells = [(row, places[n]) for row, team in enumerate(teams) for n in team if n in places]
    wrote = sparse.csr_array(
        (np.ones(len(cells)), tuple(np.array(cells).T)), (len(papers), len(names))
    )
    rareness = sparse.diags_array([1 / (written[name] - 1) for name in names])
    kinship = (wrote @ rareness @ wrote.T).multiply(wrote @ wrote.T).tocsr()
    kinship.setdiag(0)
    return kinship


def _first_guess(texts: sparse.csr_array, kinship: sparse.csr_array, dimensions: int) -> Array:
    """Of the texts' main directions, those along which kin agree most."""
    main = randomized_svd(texts, 2 * dimensions, n_iter=3, random_state=0)[2].T
    papers = texts @ main
    papers -= papers.mean(axis=0)
    between = papers.T @ (kinship @ papers / np.maximum(kinship.sum(axis=1), 1)[:, None])
    agreement, axes = linalg.eigh(between + between.T, papers.T @ papers)
    vectors = main @ (axes * np.sqrt(np.abs(agreement)))[:, -dimensions:]
    scaled: Array = (vectors / np.sqrt((vectors**2).sum(axis=1).mean())).astype(np.float32)
    return scaled


def _partners(kinship: sparse.csr_array, rng: np.random.Generator) -> Array:
    """For each paper, one drawn from its kin, or itself."""
    running = np.concatenate([[0], np.cumsum(kinship.data)])
    low, high = running[kinship.indptr[:-1]], running[kinship.indptr[1:]]
    drawn = np.searchsorted(running, rng.uniform(low, high), "right") - 1
    kin = kinship.indices[np.minimum(drawn, kinship.nnz - 1)]
    alone = (high - low < _LEAST_KINSHIP) | (rng.random(len(low)) < _SHARE_PAIRED_WITH_ITSELF)
    return np.where(alone, np.arange(len(low)), kin)


def _views(
    texts: sparse.csr_array, rows: Array, partners: Array, rng: np.random.Generator
) -> sparse.csr_array:
    """The papers above their partners, with terms dropped. One paired with itself is halved."""
    views = texts[np.concatenate([rows, partners])]
    lengths = np.diff(views.indptr)
    is_partner, pair = np.divmod(np.repeat(np.arange(len(lengths)), lengths), len(rows))
    place = np.arange(views.nnz) - np.repeat(views.indptr[:-1], lengths)
    halves = rng.integers(2, size=(len(rows), lengths.max()), dtype=np.int8)
    views.data *= np.where(
        (rows == partners)[pair],
        halves[pair, place] == is_partner,
        rng.random(views.nnz) > _DROPOUT,
    )
    views.eliminate_zeros()
    return views


def _gradient(views: sparse.csr_array, vectors: Array) -> Array:
    """Of the cross-entropy of finding each paper's partner among all, and the other way round."""
    sums = views @ vectors
    directions = unit(sums)
    papers, partners = np.vsplit(directions, 2)
    odds = np.exp((papers @ partners.T - 1) / _TEMPERATURE)
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
    errors[np.diag_indices_from(errors)] -= 2
    turn = np.vstack([errors @ partners, errors.T @ papers])
    turn -= directions * (turn * directions).sum(axis=1, keepdims=True)
    gradient: Array = views.T @ (turn / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6))
    return gradient
