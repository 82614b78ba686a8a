"""The scorer of the linear kinds. A score's log-odds are the sum of its features' influences."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from pydantic import TypeAdapter

from brundage.scoring.batch import FIELDS, Batch
from brundage.scoring.model_file import checked, text_array
from brundage.scoring.scorer import Influence, probability
from brundage.scoring.terms import Array, Bag
from brundage.scoring.wording import reason
from brundage.text.cleaning import one_line

# Added to a paper's squared length, so that a lone word in a short field is not blown up.
_LENGTH_FLOOR = {"text": 400.0, "title": 50.0, "comments": 100.0, "authors": 1.0}


@dataclass(frozen=True)
class Vocabulary:
    """The terms of one field that a model knows: sorted keys, and how rare each is."""

    field: str
    keys: Array
    rarity: Array

    def values(self, bag: Bag) -> tuple[Array, Array, Array]:
        """The rows, columns and values of the papers' TF-IDF vectors."""
        rows, columns, strengths = bag.known(self.keys)
        values = strengths * self.rarity[columns]
        if self.field in _LENGTH_FLOOR:
            squares = np.bincount(rows, values * values, bag.size) + _LENGTH_FLOOR[self.field]
            values *= (squares**-0.5).astype(np.float32)[rows]
        return rows, columns, values


@dataclass(frozen=True)
class LinearScorer:
    vocabularies: Sequence[Vocabulary]
    weights: Mapping[str, Array]
    bias: float
    strongest: Sequence[Influence] = ()

    def log_odds(self, batch: Batch) -> Array:
        total = np.full(len(batch.papers), self.bias)
        for vocabulary in self.vocabularies:
            rows, columns, values = vocabulary.values(batch.bag(vocabulary.field))
            total += np.bincount(rows, values * self.weights[vocabulary.field][columns], len(total))
        return total

    def scores(self, batch: Batch) -> Array:
        return probability(self.log_odds(batch))

    def reasons(self, batch: Batch, rows: Sequence[int]) -> list[str]:
        return [reason(self.influences(batch, row)) for row in rows]

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        paper = batch.only([row])
        found = []
        for vocabulary in self.vocabularies:
            field = vocabulary.field
            _, columns, values = vocabulary.values(paper.bag(field))
            keys, effects = vocabulary.keys[columns], values * self.weights[field][columns]
            spelled = paper.spell(field, keys)
            pairs = zip(keys.tolist(), effects.tolist(), strict=True)
            found += [Influence(field, spelled[key], effect) for key, effect in pairs]
        return sorted(found, key=lambda influence: -abs(influence.weight))

    def strongest_terms(self) -> list[Influence]:
        return list(self.strongest)

    def arrays(self) -> dict[str, Array]:
        arrays = {
            "bias": np.array([self.bias]),
            "strongest": text_array([astuple(term) for term in self.strongest]),
        }
        for vocabulary in self.vocabularies:
            arrays[f"{vocabulary.field}.keys"] = vocabulary.keys
            arrays[f"{vocabulary.field}.rarity"] = vocabulary.rarity.astype(np.float16)
            arrays[f"{vocabulary.field}.weights"] = self.weights[vocabulary.field].astype(
                np.float32
            )
        return arrays


def read_scorer(arrays: Mapping[str, Array]) -> LinearScorer:
    vocabularies, weights = [], {}
    for field in FIELDS:
        if f"{field}.keys" in arrays:
            keys = checked(arrays, f"{field}.keys", np.uint32, None)
            rarity = checked(arrays, f"{field}.rarity", np.float16, len(keys))
            vocabularies.append(Vocabulary(field, keys, rarity.astype(np.float32)))
            weights[field] = checked(arrays, f"{field}.weights", np.float32, len(keys))
    terms = TypeAdapter(list[tuple[str, str, float]]).validate_json(arrays["strongest"].tobytes())
    strongest = [Influence(one_line(a), one_line(b), weight) for a, b, weight in terms]
    bias = float(checked(arrays, "bias", np.float64, 1)[0])
    return LinearScorer(vocabularies, weights, bias, strongest)
