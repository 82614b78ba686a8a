"""The kind `logistic`: one linear model of every field."""

import numpy as np

from brundage.scoring.blend import BlendScorer
from brundage.scoring.network import Network
from brundage_training.examples import Examples
from brundage_training.matrices import Features
from brundage_training.recipe import Fitted, Recipe
from brundage_training.solver import cross_fit, fit_logistic, folds, held_out
from brundage_training.strongest import with_strongest_terms
from brundage_training.validation import calibration, later_days, validation_of

_SCALES = {"text": 4.0, "title": 1.4, "comments": 1.8, "traits": 0.35, "authors": 5.0}
_MOST_OTHERS = 25_000


def fit(examples: Examples, recipe: Recipe) -> Fitted:
    examples = examples.thinned(max(_MOST_OTHERS, 4 * examples.picks))
    fields = [field for field in _SCALES if recipe.use_authors or field != "authors"]
    features = Features.of(examples.papers, fields)
    x, liked = features.x, examples.liked
    scale = features.by_field(_SCALES) * examples.effective_picks**0.5

    if (later := later_days(examples)) is None:
        fold = folds(liked)
        fits, biases = cross_fit(x, liked, examples.fit_weights(), scale, fold)
        coefficients, held, validation = fits.mean(1), examples, None
        slope, offset = calibration(held_out(x, fits, biases, fold), liked, examples.sample_weight)
    else:
        weights = np.zeros(len(examples))
        weights[~later] = examples.where(~later).fit_weights()
        trial, trial_bias = fit_logistic(x, liked, weights, scale)
        held, margins = examples.where(later), (x @ trial.astype(x.dtype))[later] + trial_bias
        validation = validation_of(held, margins)
        slope, offset = calibration(margins, held.liked, held.sample_weight)
        coefficients, bias = fit_logistic(x, liked, examples.fit_weights(), scale)
        offset += slope * bias

    network = Network.linear(np.array([slope]), offset)
    scorer = BlendScorer(
        features.projections(coefficients[:, None]), np.zeros(0, np.uint32), None, network
    )
    settings: dict[str, float | str] = {f"scale of {field}": _SCALES[field] for field in fields}
    return Fitted(with_strongest_terms(scorer, examples), validation, settings)
