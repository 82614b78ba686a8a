"""What a feed needs of a model, and what a trained model offers beyond that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from brundage.scoring.batch import Batch
from brundage.scoring.terms import Array


@dataclass(frozen=True, slots=True)
class Influence:
    """A feature, and the log-odds that it adds to a score or takes from it.

    `field` is text, title, comments, authors, traits, style or meaning. `picks` counts the earlier
    picks that the paper's authors wrote, where the feature is their history.
    """

    field: str
    feature: str
    weight: float
    picks: int = 0


class Scorer(Protocol):
    """A paper's score never depends on which other papers share its batch."""

    def scores(self, batch: Batch) -> Array:
        """For each paper, the probability that the curator would pick it."""

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        """The features that moved this paper's score, up or down, strongest first."""


class TrainedScorer(Scorer, Protocol):
    """A scorer that can be written to a model file."""

    def strongest_terms(self) -> list[Influence]:
        """The terms that count most, from the strongest for to the strongest against."""

    def arrays(self) -> Mapping[str, Array]:
        """All that its kind's reader needs. `model_file.text_array` makes an array of JSON."""


def probability(log_odds: Array) -> Array:
    chance: Array = 1 / (1 + np.exp(-np.clip(log_odds.astype(np.float64), -30, 30)))
    return chance


def log_odds(chance: Array) -> Array:
    chance = np.clip(chance.astype(np.float64), 1e-13, 1 - 1e-13)
    odds: Array = np.log(chance / (1 - chance))
    return odds


def strongest_first(influences: Iterable[Influence]) -> list[Influence]:
    return sorted(influences, key=lambda influence: -abs(influence.weight))
