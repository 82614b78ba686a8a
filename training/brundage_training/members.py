"""The blend's members: linear models that each read a paper in their own way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from brundage.scoring.terms import Array
from brundage_training.embedding import Embedding
from brundage_training.examples import Examples
from brundage_training.matrices import Features
from brundage_training.solver import cross_fit, folds, held_out


@dataclass(frozen=True)
class _TermMember:
    """How large the coefficients of each field may be, and how far rare words are favoured."""

    scales: dict[str, float]
    category_scale: float = 0
    idf_power: float = 0


_ON_TERMS = {
    "all terms": _TermMember({"text": 8, "comments": 2, "traits": 0.55, "style": 0.35}, 1.1, 0.5),
    "rare words": _TermMember({"text": 8}, idf_power=1),
    "form": _TermMember({"comments": 1.5, "traits": 0.4, "style": 0.35}, 0.5),
}
MEMBERS = (*_ON_TERMS, "meaning")
_MEANING_SCALE = 1.5
_PAIR_SCALE = 0.6  # Of a pair of words, beside a single word's.
_USUAL_IDF = 6
_FEWEST_OTHERS, _OTHERS_A_PICK = 3000, 8


@dataclass(frozen=True)
class Members:
    """The last of `MEMBERS` is fitted on the embedding, and the others on the terms.

    `margins` has a column for each. No paper's comes from a fit that saw its label.
    """

    on_terms: Array
    on_embedding: Array
    margins: Array


def fit_members(
    features: Features,
    embedding: Embedding,
    examples: Examples,
    fold_count: int,
    advance: Callable[[int], None],
) -> Members:
    """The examples are the first rows of the features. Every row gets margins."""
    kept = examples.sample(max(_FEWEST_OTHERS, _OTHERS_A_PICK * examples.picks))
    rows, sample = np.flatnonzero(kept), examples.thinned_to(kept)
    liked, weights, size = sample.liked, sample.fit_weights(), sample.effective_picks**0.5
    # A paper outside the sample was seen by no fit, so any fold's will do.
    fold = np.arange(len(examples)) % fold_count
    fold[rows] = folds(liked, fold_count)
    x = features.x[rows]

    coefficients, margins = [], []
    for member in _ON_TERMS.values():
        scale = _scale_of(member, features) * size
        columns = np.flatnonzero(scale)
        if 2 * len(columns) > len(scale):  # A copy of so many would cost more than it saves.
            columns = np.arange(len(scale))
        used = x if len(columns) == len(scale) else x[:, columns]
        some, biases = cross_fit(used, liked, weights, scale[columns], fold[rows])
        fits = np.zeros((x.shape[1], some.shape[1]), np.float32)
        fits[columns] = some
        coefficients.append(fits.mean(1))
        margins.append(held_out(features.x, fits, biases, fold))
        advance(1)
    points = embedding.of_papers
    fits, biases = cross_fit(points[rows], liked, weights, _MEANING_SCALE * size, fold[rows])
    margins.append(held_out(points, fits, biases, fold))
    advance(1)
    return Members(np.column_stack(coefficients), fits.mean(1), np.column_stack(margins))


def _scale_of(member: _TermMember, features: Features) -> Array:
    scale, idf = features.by_field(member.scales), features.vocabularies[0].idf
    scale[: len(idf)] *= (idf / _USUAL_IDF) ** member.idf_power
    scale[: len(idf)] *= np.where(features.is_word, 1, _PAIR_SCALE)
    scale[features.category_columns] = member.category_scale
    return scale
