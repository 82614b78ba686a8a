"""Ridge-penalised logistic regression.

scikit-learn's cannot give columns their own penalties without a scaled copy of the matrix, and
importing it would take a fifth of the memory that retraining has.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from brundage.parallel import in_parallel
from brundage.scoring.terms import Array
from brundage_training.matrices import Matrix

# Rough, since only the ranking matters: iterations, remembered steps and relative tolerance.
_LBFGS_OPTIONS = {"maxiter": 60, "maxcor": 4, "ftol": 1e-3}


def fit_logistic(
    x: Matrix | Array, liked: Array, weights: Array, scale: Array | float
) -> tuple[Array, float]:
    """The coefficients and the bias. A column's `scale` is how large its coefficient may be."""
    weights = weights / weights.sum()
    signs = np.where(liked, 1.0, -1.0)
    # Centred columns need far fewer steps.
    centre = x.T @ weights.astype(x.dtype)

    def loss(point: Array) -> tuple[float, Array]:
        coefficients = point[:-1] * scale
        margins = signs * (x @ coefficients.astype(x.dtype) - centre @ coefficients + point[-1])
        errors = -signs * weights * expit(-margins)
        gradient = (x.T @ errors.astype(x.dtype) - centre * errors.sum()) * scale + point[:-1]
        value = weights @ np.logaddexp(0, -margins) + point[:-1] @ point[:-1] / 2
        return value, np.append(gradient, errors.sum())

    best = minimize(
        loss, np.zeros(x.shape[1] + 1), jac=True, method="L-BFGS-B", options=_LBFGS_OPTIONS
    ).x
    coefficients = best[:-1] * scale
    return coefficients, float(best[-1] - centre @ coefficients)


def folds(liked: Array, number: int = 5) -> Array:
    """Picks are dealt out in turn, and so are the other papers."""
    dealt: Array = np.where(liked, np.cumsum(liked), np.cumsum(~liked)) % number
    return dealt


def cross_fit(
    x: Matrix | Array, liked: Array, weights: Array, scale: Array | float, fold: Array
) -> tuple[Array, Array]:
    """A column of coefficients for each fold, fitted without it, and the biases."""
    without_each = (weights * (fold != k) for k in range(fold.max() + 1))
    fits = list(in_parallel(lambda rest: fit_logistic(x, liked, rest, scale), without_each))
    return np.column_stack([fit[0] for fit in fits]), np.array([fit[1] for fit in fits])


def held_out(x: Matrix | Array, coefficients: Array, biases: Array, fold: Array) -> Array:
    """Each paper's margin under the fit that had not seen it, on the scale of the mean fit.

    Papers past the end of `fold` were seen by none, and get the mean, as they would when scored.
    """
    # A column at a time is faster than SciPy's product with a narrow matrix.
    products = in_parallel(lambda fit: x @ fit.astype(x.dtype), coefficients.T)
    margins = np.column_stack(list(products)) + biases - biases.mean()
    return np.concatenate([margins[np.arange(len(fold)), fold], margins[len(fold) :].mean(1)])
