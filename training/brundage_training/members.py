"""The blend's members: linear models that each read a paper in their own way."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from brundage.scoring.terms import Array
from brundage_training.examples import Examples
from brundage_training.matrices import Features, Matrix
from brundage_training.solver import cross_fit, fit_logistic, folds, held_out
from brundage_training.themes import Themes

MEMBERS = ("words", "telling words", "shape", "subject")
_WORDS = {"text": 5.0, "title": 1.5, "comments": 2.0, "traits": 0.35, "style": 0.35}
_TELLING_WORDS = {"text": 3.2, "title": 1.0, "comments": 1.3}
_SHAPE = {"comments": 2.2, "traits": 0.67, "style": 0.67}
_SUBJECT = 2.6
_USUAL_IDF = 6
_FEWEST_OTHERS, _OTHERS_A_PICK = 20_000, 8


@dataclass(frozen=True)
class Members:
    """The last of `MEMBERS` is fitted on the themes, and the others on the terms.

    `margins` has a column for each. No paper's comes from a fit that saw its label.
    """

    coefficients: Array
    on_themes: Array
    margins: Array


def fit_members(
    features: Features, themes: Themes, examples: Examples, advance: Callable[[int], None]
) -> Members:
    """The examples are the first rows of the features. Every row gets margins."""
    kept = examples.sample(max(_FEWEST_OTHERS, _OTHERS_A_PICK * examples.picks))
    rows, sample = np.flatnonzero(kept), examples.thinned_to(kept)
    liked, weights, size = sample.liked, sample.fit_weights(), sample.picks**0.5
    # A paper outside the sample was seen by no fit, so any fold's will do.
    fold = np.arange(features.x.shape[0]) % (folds(liked).max() + 1)
    fold[rows] = folds(liked)
    x = features.x[rows]

    def on_words() -> tuple[Array, Array]:
        scale, idf = features.by_field(_WORDS) * size, features.vocabularies[0].idf
        # The themes have the common words; this member leans to the rare ones.
        scale[: len(idf)] *= (idf / _USUAL_IDF) ** 0.5
        return cross_fit(x, liked, weights, scale, fold[rows])

    def on_telling_words() -> tuple[Array, Array]:
        scale, fits = features.by_field(_TELLING_WORDS) * size, []
        for k in range(fold.max() + 1):
            seen = weights * (fold[rows] != k)
            fits.append(fit_logistic(x, liked, seen, scale * _how_telling(x, liked, seen)))
        return np.column_stack([fit[0] for fit in fits]), np.array([fit[1] for fit in fits])

    def on_shape() -> tuple[Array, Array]:
        scale = features.by_field(_SHAPE) * size
        columns = np.flatnonzero(scale)
        fits, biases = cross_fit(x[:, columns], liked, weights, scale[columns], fold[rows])
        return _widened(fits, columns, x.shape[1]), biases

    coefficients, margins = [], []
    for member in (on_words, on_telling_words, on_shape):
        fits, biases = member()
        coefficients.append(fits.mean(1))
        margins.append(held_out(features.x, fits, biases, fold))
        advance(1)
    fits, biases = cross_fit(themes.places[rows], liked, weights, _SUBJECT * size, fold[rows])
    margins.append(held_out(themes.places, fits, biases, fold))
    advance(1)
    return Members(np.column_stack(coefficients), fits.mean(1), np.column_stack(margins))


def _how_telling(x: Matrix, liked: Array, weights: Array) -> Array:
    """The size of each term's naive Bayes log-ratio, as in Wang and Manning's NBSVM."""
    present = Matrix((np.ones_like(x.data), x.indices, x.indptr), shape=x.shape)
    picks = np.count_nonzero(weights * liked)
    shares = (weights * side * picks / (weights @ side) for side in (liked, ~liked))
    in_picks, in_others = (present.T @ share.astype(x.dtype) + 1 for share in shares)
    telling: Array = 2 * np.abs(np.log(in_picks / in_others)) + 0.04
    return telling


def _widened(fits: Array, columns: Array, width: int) -> Array:
    wide = np.zeros((width, fits.shape[1]))
    wide[columns] = fits
    return wide
