"""Contrastive training of term vectors, which needs no label.

A paper's embedding is the weighted sum of its terms' vectors. It is drawn towards another paper by
the same authors, or half of its terms towards the other half, and away from the rest of the batch.
"""

import numpy as np
from scipy import sparse

from brundage.scoring.bylines import Bylines
from brundage.scoring.terms import Array
from brundage.scoring.topic_space import unit

# A name on more papers is several people, and a paper with more names has no one subject.
_MOST_PAPERS_OF_AN_AUTHOR = 40
_MOST_AUTHORS = 30
# A paper with less co-authorship in all is paired only with itself.
_LEAST_COAUTHORSHIP = 0.15

_BATCH = 512
_DROPOUT = 0.25
_TEMPERATURE = 0.1
_LEARNING_RATE = 0.8
# This share of the mean is added to each AdaGrad sum, so that rare terms take no wild first steps.
_ADAGRAD_FLOOR = 0.1
_TINY = 1e-6


def train_vectors(
    texts: sparse.csr_array,
    coauthorship: sparse.csr_array,
    start: Array,
    pairs: int,
    self_paired_share: float,
) -> Array:
    """A vector for each column of `texts`, after this many pairs of papers."""
    rng = np.random.default_rng(0)
    vectors: Array = (start / (np.sqrt((start**2).sum(axis=1).mean()) + _TINY)).astype(np.float32)
    adagrad_sums = np.zeros(len(vectors), np.float32)
    for seen in range(0, pairs, texts.shape[0]):
        partners = _partners(coauthorship, self_paired_share, rng)
        order = rng.permutation(texts.shape[0])[: pairs - seen]
        for rows in np.array_split(order, max(len(order) // _BATCH, 1)):
            gradients = _gradients(_views(texts, rows, partners[rows], rng), vectors)
            adagrad_sums += np.einsum("ij,ij->i", gradients, gradients)
            floor = _ADAGRAD_FLOOR * adagrad_sums.mean() + _TINY
            gradients *= (_LEARNING_RATE / np.sqrt(adagrad_sums + floor))[:, None]
            vectors -= gradients
    return vectors


def coauthorship_of(bylines: Bylines) -> sparse.csr_array:
    """For each two papers, a weight that grows with the names they share, rare ones most."""
    _, names, papers_of_name = np.unique(bylines.keys, return_inverse=True, return_counts=True)
    is_shared = (papers_of_name > 1) & (papers_of_name <= _MOST_PAPERS_OF_AN_AUTHOR)
    kept = is_shared[names] & (bylines.sizes[bylines.rows] <= _MOST_AUTHORS)
    wrote = sparse.csr_array(
        (np.ones(kept.sum()), (bylines.rows[kept], names[kept])),
        (len(bylines.sizes), len(papers_of_name)),
    )
    rareness = 1 / np.maximum(papers_of_name - 1, 1)
    both = ((wrote * rareness) @ wrote.T).multiply(wrote @ wrote.T)
    return (both - sparse.diags_array(both.diagonal())).tocsr()


def _partners(
    coauthorship: sparse.csr_array, self_paired_share: float, rng: np.random.Generator
) -> Array:
    """For each paper, one drawn from those of its authors, or itself."""
    running = np.concatenate([[0], np.cumsum(coauthorship.data)])
    low, high = running[coauthorship.indptr[:-1]], running[coauthorship.indptr[1:]]
    paired = (high - low >= _LEAST_COAUTHORSHIP) & (rng.random(len(low)) >= self_paired_share)
    drawn = np.searchsorted(running, rng.uniform(low[paired], high[paired]), "right") - 1
    partners = np.arange(len(low))
    partners[paired] = coauthorship.indices[drawn]
    return partners


def _views(
    texts: sparse.csr_array, rows: Array, partners: Array, rng: np.random.Generator
) -> sparse.csr_array:
    """The papers above their partners, with terms dropped. One paired with itself is halved."""
    views = texts[np.concatenate([rows, partners])]
    lengths = np.diff(views.indptr)
    is_partner, pair = np.divmod(np.repeat(np.arange(len(lengths)), lengths), len(rows))
    position = np.arange(views.nnz) - np.repeat(views.indptr[:-1], lengths)
    halves = rng.integers(2, size=(len(rows), lengths.max()), dtype=np.int8)
    views.data *= np.where(
        (rows == partners)[pair],
        halves[pair, position] == is_partner,
        rng.random(views.nnz) > _DROPOUT,
    )
    views.eliminate_zeros()
    return views


def _gradients(views: sparse.csr_array, vectors: Array) -> Array:
    """Of the InfoNCE loss: finding each paper's partner among all, and the other way round."""
    sums = views @ vectors
    embeddings = unit(sums)
    papers, partners = np.vsplit(embeddings, 2)
    odds = np.exp((papers @ partners.T - 1) / _TEMPERATURE)
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
    errors[np.diag_indices_from(errors)] -= 2
    of_embeddings = np.vstack([errors @ partners, errors.T @ papers])
    of_embeddings -= embeddings * (of_embeddings * embeddings).sum(axis=1, keepdims=True)
    of_sums = of_embeddings / (np.linalg.norm(sums, axis=1, keepdims=True) + _TINY)
    gradients: Array = views.T @ of_sums
    return gradients
