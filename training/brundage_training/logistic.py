"""The kind `logistic`: one linear model of every field."""

import numpy as np
from scipy import sparse

from brundage.scoring.linear import LinearScorer
from brundage_training.examples import Examples
from brundage_training.matrices import field_matrix, fields_for
from brundage_training.recipe import Fitted, Recipe
from brundage_training.solver import fit_logistic
from brundage_training.validation import calibration, later_days, validation_of

_SCALES = {"text": 1, "title": 0.4, "comments": 0.4, "traits": 0.15, "authors": 0.7}


def fit(examples: Examples, recipe: Recipe) -> Fitted:
    fields = fields_for(recipe.use_authors)
    vocabularies, parts = zip(*(field_matrix(examples.papers, f) for f in fields), strict=True)
    x = sparse.hstack(parts, format="csr")
    sizes = [part.shape[1] for part in parts]
    penalty = np.repeat([0.15 / examples.picks / _SCALES[f] ** 2 for f in fields], sizes)
    weights = examples.fit_weights()
    coefficients, _ = fit_logistic(x, examples.liked, weights, penalty)
    later, validation = later_days(examples), None
    held, margins = examples, x @ coefficients
    if later is not None:
        earlier, _ = fit_logistic(x, examples.liked, weights * ~later, penalty)
        held, margins = examples.where(later), (x @ earlier)[later]
        validation = validation_of(held, margins)
    slope, offset = calibration(margins, held.liked, held.stands_for)
    split = np.split(coefficients * slope, np.cumsum(sizes)[:-1])
    return Fitted(
        LinearScorer(vocabularies, dict(zip(fields, split, strict=True)), offset), validation
    )
