"""The scorer of the kinds `blend` and `logistic`.

Each field is projected onto a few members (linear models) and an embedding. A network reads those,
some common traits and the authors' history. A `logistic` model has one member only.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from pydantic import FiniteFloat, TypeAdapter

from brundage.scoring.author_history import (
    MEASURES,
    MEASURES_OF_FIRST_FORMAT,
    AuthorHistory,
    read_author_history,
)
from brundage.scoring.batch import FIELDS, Batch
from brundage.scoring.model_file import checked, text_array
from brundage.scoring.network import Network, read_network
from brundage.scoring.scorer import Influence, probability, strongest_first
from brundage.scoring.terms import Array, look_up
from brundage.scoring.vocabulary import Projection, read_projection
from brundage.scoring.wording import joined_steps
from brundage.text.cleaning import one_line

_POSITION_INPUTS = 2


@dataclass(frozen=True)
class BlendScorer:
    projections: Sequence[Projection]
    trait_keys: Array  # Sorted. The network reads for itself whether a paper has these.
    history: AuthorHistory | None
    network: Network
    strongest: Sequence[Influence] = ()

    @property
    def _traits_start(self) -> int:
        return max(projection.width for projection in self.projections)

    def inputs(self, batch: Batch) -> tuple[Array, Array]:
        """The members, embedding, traits and authors' history; and the embedding's scale."""
        inputs = np.zeros((len(batch.papers), len(self.network.direct)))
        shrinks = []
        for projection in self.projections:
            outputs, shrink = projection.apply(batch.bag(projection.vocabulary.field))
            inputs[:, : projection.width] += outputs
            shrinks.append(shrink)
        rows, columns, _ = batch.bag("traits").known(self.trait_keys)
        inputs[rows, self._traits_start + columns] = 1
        if self.history:
            inputs[:, -len(MEASURES) :] = self.history.measures(batch.bylines)
        return inputs, np.column_stack(shrinks)

    def log_odds(self, batch: Batch) -> Array:
        return self.network.log_odds(self.inputs(batch)[0])

    def scores(self, batch: Batch) -> Array:
        return probability(self.log_odds(batch))

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        """They add up to the paper's log-odds, less those of a blank paper."""
        paper = batch.only([row])
        (inputs,), (shrinks,) = self.inputs(paper)
        gradients, found = self.network.gradients(inputs), []
        for projection, shrink in zip(self.projections, shrinks, strict=True):
            vocabulary = projection.vocabulary
            _, columns, values = vocabulary.values(paper.bag(vocabulary.field))
            effects = values * projection.term_weights(gradients, shrink, columns)
            if vocabulary.field == "traits":
                indices, is_read = look_up(self.trait_keys, vocabulary.keys[columns])
                effects[is_read] += gradients[self._traits_start + indices[is_read]]
            spelled = paper.spelling(vocabulary.field)
            pairs = zip(vocabulary.keys[columns].tolist(), effects.tolist(), strict=True)
            found += [Influence(vocabulary.field, spelled[key], effect) for key, effect in pairs]
        if self.history:
            found += self.history.influences(paper, (gradients * inputs)[-len(MEASURES) :])
        return strongest_first(joined_steps(found))

    def strongest_terms(self) -> list[Influence]:
        return list(self.strongest)

    def arrays(self) -> dict[str, Array]:
        arrays = {"strongest": text_array([astuple(term)[:3] for term in self.strongest])}
        arrays["network.traits"] = self.trait_keys
        for projection in self.projections:
            arrays |= projection.arrays()
        return arrays | self.network.arrays() | (self.history.arrays() if self.history else {})


def read_scorer(arrays: Mapping[str, Array]) -> BlendScorer:
    projections = [read_projection(arrays, field) for field in FIELDS if f"{field}.keys" in arrays]
    history = read_author_history(arrays) if "record.keys" in arrays else None
    network = read_network(arrays)
    widest = max(projection.width for projection in projections)
    if "network.traits" in arrays:
        trait_keys = checked(arrays, "network.traits", np.uint32, None)
    else:
        trait_keys, network = np.zeros(0, np.uint32), _upgraded(network, widest, bool(history))
    if len(network.direct) != widest + len(trait_keys) + (len(MEASURES) if history else 0):
        raise ValueError("its parts do not fit together")
    listed = TypeAdapter(list[tuple[str, str, FiniteFloat]])
    terms = listed.validate_json(arrays["strongest"].tobytes())
    strongest = [
        Influence(one_line(field), one_line(term), weight) for field, term, weight in terms
    ]
    return BlendScorer(projections, trait_keys, history, network, strongest)


def _upgraded(network: Network, widest: int, has_history: bool) -> Network:
    """A network of the first format, for today's inputs.

    It may have read a paper's position in its listing, between the projections and the history.
    Those inputs stay 0, as for a paper in the middle. The newer measures of the history go unread.
    """
    width, measures = len(network.direct), MEASURES_OF_FIRST_FORMAT if has_history else 0
    if width - widest - measures not in (0, _POSITION_INPUTS):
        raise ValueError("its parts do not fit together")
    identity = np.eye(width)
    unread = np.zeros((len(MEASURES) - measures if has_history else 0, width))
    return network.after(np.vstack([identity[:widest], identity[width - measures :], unread]))
