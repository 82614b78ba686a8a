"""Ridge-penalised logistic regression."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from brundage.scoring.terms import Array
from brundage_training.matrices import Matrix


def fit_logistic(
    x: Matrix | Array,
    liked: Array,
    weights: Array,
    penalty: float | Array,
    *,
    steps: int = 100,
) -> tuple[Array, float]:
    """The coefficients and the bias. `penalty` may differ by column; the bias has none."""
    weights = weights / weights.sum()
    scale = np.broadcast_to(np.asarray(penalty, np.float64) ** -0.5, x.shape[1])
    signs = np.where(liked, 1.0, -1.0)
    centre = x.T @ weights.astype(x.dtype)

    def loss(point: Array) -> tuple[float, Array]:
        coefficients = point[:-1] * scale
        margins = signs * (x @ coefficients.astype(x.dtype) - centre @ coefficients + point[-1])
        errors = -signs * weights * expit(-margins)
        slope = (x.T @ errors.astype(x.dtype) - centre * errors.sum()) * scale + point[:-1]
        value = weights @ np.logaddexp(0, -margins) + point[:-1] @ point[:-1] / 2
        return value, np.append(slope, errors.sum())

    options = {"maxiter": steps, "maxcor": 6, "ftol": 1e-5}
    best = minimize(loss, np.zeros(x.shape[1] + 1), jac=True, method="L-BFGS-B", options=options).x
    coefficients = best[:-1] * scale
    return coefficients, float(best[-1] - centre @ coefficients)
