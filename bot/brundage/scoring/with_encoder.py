"""A model whose best papers get a second reading, by a sentence encoder.

The encoder is a hundred times as slow as the rest, so papers below a fixed floor are spared it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from brundage.domain import Paper
from brundage.scoring.batch import Batch
from brundage.scoring.blend import BlendScorer
from brundage.scoring.model_file import checked
from brundage.scoring.scorer import Influence, probability, strongest_first
from brundage.scoring.terms import Array

# A unit vector for each paper, or None if the encoder cannot be had.
Encode = Callable[[Sequence[Paper]], Array | None]

WIDTH = 384
MOST_LANDMARKS = 1500
_SHARPNESS = 2


def closeness(vectors: Array, landmarks: Array) -> Array:
    near: Array = np.exp(_SHARPNESS * (np.minimum(vectors @ landmarks.T, 1) - 1))
    return near


@dataclass(frozen=True)
class WithEncoder:
    """Above `floor`, the log-odds are `own_weight` of the own, `bias`, and the landmarks' pull.

    Without `encode` the own model, which is calibrated by itself, has the last word.
    """

    own: BlendScorer
    landmarks: Array
    pulls: Array
    usual_pull: float
    floor: float
    own_weight: float
    bias: float
    encode: Encode | None = None

    def scores(self, batch: Batch) -> Array:
        odds = self.own.log_odds(batch)
        rows = np.flatnonzero(odds >= self.floor)
        if (pull := self._pull(batch.only(rows.tolist()).papers)) is not None:
            odds[rows] = self.own_weight * odds[rows] + pull + self.bias
        return probability(odds)

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        paper, own = batch.only([row]), self.own.influences(batch, row)
        pull = self._pull(paper.papers) if self.own.log_odds(paper)[0] >= self.floor else None
        if pull is None:
            return own
        near = "near to" if pull[0] > 0 else "far from"
        meaning = Influence("meaning", f"is {near} the picks in meaning", float(pull[0]))
        shares = (replace(found, weight=found.weight * self.own_weight) for found in own)
        return strongest_first([meaning, *shares])

    def _pull(self, papers: Sequence[Paper]) -> Array | None:
        if not papers or not self.encode or (vectors := self.encode(papers)) is None:
            return None
        pull: Array = closeness(vectors.astype(np.float64), self.landmarks) @ self.pulls
        return pull - self.usual_pull

    def strongest_terms(self) -> list[Influence]:
        return self.own.strongest_terms()

    def arrays(self) -> dict[str, Array]:
        return self.own.arrays() | {
            "encoder.landmarks": self.landmarks.astype(np.float16),
            "encoder.pulls": self.pulls.astype(np.float32),
            "encoder.weights": np.array(
                [self.usual_pull, self.floor, self.own_weight, self.bias], np.float32
            ),
        }


def read_with_encoder(arrays: Mapping[str, Array], own: BlendScorer) -> WithEncoder:
    landmarks = checked(arrays, "encoder.landmarks", np.float16, None, WIDTH)
    if len(landmarks) > MOST_LANDMARKS:
        raise ValueError("it has too many landmarks")
    pulls = checked(arrays, "encoder.pulls", np.float32, len(landmarks))
    usual, floor, own_weight, bias = checked(arrays, "encoder.weights", np.float32, 4).tolist()
    return WithEncoder(own, landmarks.astype(np.float32), pulls, usual, floor, own_weight, bias)
