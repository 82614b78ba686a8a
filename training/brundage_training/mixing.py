"""How much a second opinion should count beside a model's own."""

from brundage.scoring.terms import Array
from brundage_training.examples import Examples
from brundage_training.solver import fit_logistic


def best_share(both: Array, held: Examples) -> float:
    """The second opinion's part of the mix that suits the held-out papers, from 0 to 1.

    `both` has a column for each opinion, in standard deviations.
    """
    weights, _ = fit_logistic(both, held.liked, held.fit_weights(), held.picks**0.5)
    return float(weights[1] / (max(weights[0], 0) + weights[1])) if weights[1] > 0 else 0
