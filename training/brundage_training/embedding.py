"""An embedding of papers, learnt from their words and authors. No label is used."""

from dataclasses import dataclass

import numpy as np

from brundage.scoring.bylines import Bylines
from brundage.scoring.terms import Array
from brundage.scoring.vocabulary import normalised
from brundage_training.contrastive import coauthorship_of, train_vectors
from brundage_training.matrices import Features, Matrix

_DIMENSIONS = 128
_MOST_WORDS = 14_000
# Words of more than a quarter of the papers say nothing of a subject.
_LEAST_IDF = 1 + np.log(4)
_MOST_PAPERS_FOR_LSA = 12_000
_POWER_ITERATIONS = 2
# More pairs than papers gain nothing, unless the papers are few.
_FEWEST_PAIRS, _MOST_EPOCHS = 16_000, 4
_SELF_PAIRED_SHARE = 0.7
# Vectors are stored as whole numbers, of about this size.
_USUAL_STEPS = 4
_PAPERS_AT_ONCE = 5000
_TINY = 1e-9


@dataclass(frozen=True)
class Embedding:
    """`vectors` has a row for each of the text's `columns`, and `of_papers` one for each paper.

    The dimensions along which papers differ most come first.
    """

    columns: Array
    vectors: Array
    of_papers: Array


def learn_embedding(features: Features, bylines: Bylines) -> Embedding:
    """The text must be the first field, so that its columns are the matrix's."""
    idf = features.vocabularies[0].idf
    words = np.flatnonzero(features.is_word & (idf > _LEAST_IDF))
    columns = np.sort(words[np.argsort(idf[words], kind="stable")[:_MOST_WORDS]])
    texts = features.x[:, columns]
    if not texts.nnz:
        return Embedding(columns, np.zeros((0, 0), np.int8), np.zeros((texts.shape[0], 0)))

    sample = texts[:: texts.shape[0] // _MOST_PAPERS_FOR_LSA + 1]
    pairs = min(max(texts.shape[0], _FEWEST_PAIRS), _MOST_EPOCHS * texts.shape[0])
    vectors = train_vectors(
        texts, coauthorship_of(bylines), _lsa(sample), pairs, _SELF_PAIRED_SHARE
    )
    vectors = vectors @ _principal_axes(sample @ vectors)
    steps = np.round(vectors * (_USUAL_STEPS / (vectors.std() + _TINY))).clip(-127, 127)
    of_papers = np.empty((texts.shape[0], steps.shape[1]), np.float32)
    for start in range(0, len(of_papers), _PAPERS_AT_ONCE):
        rows = slice(start, start + _PAPERS_AT_ONCE)
        of_papers[rows] = normalised(texts[rows] @ steps)[0]
    return Embedding(columns, steps.astype(np.int8), of_papers)


def _lsa(texts: Matrix) -> Array:
    """Latent semantic analysis: a basis of the main directions, by randomised power iteration."""
    shape = texts.shape[1], min(_DIMENSIONS, *texts.shape)
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_ITERATIONS):
        basis = texts.T @ (texts @ basis)
        # Orthonormal through the Gram matrix, which is several times as fast as QR.
        values, axes = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        lengths = np.sqrt(np.maximum(values, 0) + _TINY * values.max() + _TINY)
        basis = basis @ (axes / lengths).astype(np.float32)
    return basis


def _principal_axes(points: Array) -> Array:
    axes: Array = np.linalg.eigh(points.T @ points)[1][:, ::-1]
    return axes
