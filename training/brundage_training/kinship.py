"""Training word vectors so that papers by the same authors lie close together.

A paper's vector is the weighted sum of its terms'. It is drawn towards another paper by the same
authors, and half of its terms towards the other half, and away from the rest. No label is needed.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from brundage.domain import Paper
from brundage.scoring.batch import batches
from brundage.scoring.terms import Array
from brundage.scoring.topic_space import unit

# A name on more papers is several people, and a paper with more names has no one subject.
_MOST_PAPERS_OF_AN_AUTHOR = 40
_MOST_AUTHORS = 30
# A paper with less kinship in all is paired only with itself.
_LEAST_KINSHIP = 0.15
_LEAST_SPREAD = 1e-6

_PAIRS_AT_ONCE = 1024
_SHARE_PAIRED_WITH_ITSELF = 0.4
_DROPOUT = 0.25
_TEMPERATURE = 0.1
_STEP = 0.8


def vectors_of_kin(
    kinship: sparse.csr_array, texts: sparse.csr_array, main: Array, dimensions: int, epochs: int
) -> Array:
    """A vector for each column of `texts`, starting from the texts' `main` directions."""
    rng = np.random.default_rng(0)
    vectors = _first_guess(texts, kinship, main, dimensions)
    adagrad_sums = np.zeros(len(vectors), np.float32)
    for _ in range(epochs):
        partners, order = _partners(kinship, rng), rng.permutation(texts.shape[0])
        for rows in np.array_split(order, max(len(order) // _PAIRS_AT_ONCE, 1)):
            gradient = _gradient(_views(texts, rows, partners[rows], rng), vectors)
            # AdaGrad, a term at a time.
            adagrad_sums += (gradient**2).sum(axis=1)
            # Among papers with hardly any terms, nothing may have moved yet.
            if adagrad_sums.any():
                vectors -= (_STEP / np.sqrt(adagrad_sums + adagrad_sums.mean() / 10))[
                    :, None
                ] * gradient
    return vectors


def kinship_of(papers: Sequence[Paper]) -> sparse.csr_array:
    """For each two papers, a weight that grows with the names they share, rare ones most."""
    teams = [
        sorted(set(names)) if len(names) <= _MOST_AUTHORS else []
        for batch in batches(papers)
        for names in batch.author_labels
    ]
    written = Counter(name for team in teams for name in team)
    names = [name for name, count in written.items() if 1 < count <= _MOST_PAPERS_OF_AN_AUTHOR]
    indices = {name: index for index, name in enumerate(names)}
    cells = [(row, indices[n]) for row, team in enumerate(teams) for n in team if n in indices]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    wrote = sparse.csr_array((np.ones(len(cells)), (rows, columns)), (len(papers), len(names)))
    rareness = np.array([1 / (written[name] - 1) for name in names])
    kinship = ((wrote * rareness) @ wrote.T).multiply(wrote @ wrote.T).tocsr()
    kinship.setdiag(0)
    return kinship


def _first_guess(
    texts: sparse.csr_array, kinship: sparse.csr_array, main: Array, dimensions: int
) -> Array:
    """Of the texts' main directions, those along which kin agree most."""
    papers = texts @ main
    papers -= papers.mean(axis=0)
    between = papers.T @ (kinship @ papers / np.maximum(kinship.sum(axis=1), 1)[:, None])
    # Texts that repeat each other may not spread along every direction.
    spread = papers.T @ papers + _LEAST_SPREAD * len(papers) * np.eye(len(between))
    agreement, axes = linalg.eigh(between + between.T, spread)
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
    index = np.arange(views.nnz) - np.repeat(views.indptr[:-1], lengths)
    halves = rng.integers(2, size=(len(rows), lengths.max()), dtype=np.int8)
    views.data *= np.where(
        (rows == partners)[pair],
        halves[pair, index] == is_partner,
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
