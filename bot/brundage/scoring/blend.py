"""The scorer of the kinds `blend` and `logistic`.

Each field is projected onto a few members (linear models) and themes. A network reads those, the
paper's place in its listing and the authors' track record. A `logistic` model has one member only.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from pydantic import FiniteFloat, TypeAdapter

from brundage.scoring.author_history import MEASURES, AuthorHistory, read_author_history
from brundage.scoring.batch import FIELDS, WORD_FIELDS, Batch
from brundage.scoring.model_file import text_array
from brundage.scoring.network import Network, read_network
from brundage.scoring.scorer import Influence, probability, strongest_first
from brundage.scoring.terms import Array
from brundage.scoring.vocabulary import Projection, read_projection
from brundage.scoring.wording import joined_steps, reason
from brundage.text.cleaning import one_line

_TERMS_FOR_A_REASON = 20
# Release 0.1.0 also read a paper's position in its listing. These inputs are dropped, which scores
# every paper as if it lay in the middle.
_POSITION_INPUTS = 2


@dataclass(frozen=True)
class BlendScorer:
    projections: Sequence[Projection]
    record: AuthorHistory | None
    network: Network
    strongest: Sequence[Influence] = ()

    def inputs(self, batch: Batch) -> tuple[Array, Array]:
        """The members, themes, place and track record; and the scale of the themes."""
        inputs = np.zeros((len(batch.papers), len(self.network.direct)))
        shrinks = []
        for projection in self.projections:
            outputs, shrink = projection.apply(batch.bag(projection.vocabulary.field))
            inputs[:, : projection.width] += outputs
            shrinks.append(shrink)
        if self.record:
            inputs[:, -len(MEASURES) :] = self.record.measures(batch.bylines)
        return inputs, np.column_stack(shrinks)

    def log_odds(self, batch: Batch) -> Array:
        return self.network.log_odds(self.inputs(batch)[0])

    def scores(self, batch: Batch) -> Array:
        return probability(self.log_odds(batch))

    def reasons(self, batch: Batch, rows: Sequence[int]) -> list[str]:
        return [reason(found) for found in self._influences(batch, rows, _TERMS_FOR_A_REASON)]

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        """They add up to the paper's log-odds, less those of a blank paper."""
        return self._influences(batch, [row], None)[0]

    def _influences(
        self, batch: Batch, rows: Sequence[int], most: int | None
    ) -> list[list[Influence]]:
        """Of the words of each field, only the `most` helpful."""
        papers = zip(rows, *self.inputs(batch.only(rows)), strict=True)
        return [self._shares(batch.only([row]), own, shrinks, most) for row, own, shrinks in papers]

    def _shares(
        self, paper: Batch, inputs: Array, shrinks: Array, most: int | None
    ) -> list[Influence]:
        gradients, found = self.network.gradients(inputs), []
        for projection, shrink in zip(self.projections, shrinks, strict=True):
            vocabulary = projection.vocabulary
            _, columns, values = vocabulary.values(paper.bag(vocabulary.field))
            effects = values * projection.term_weights(gradients, shrink, columns)
            spelled = paper.spelling(vocabulary.field)
            top = np.argsort(-effects)[: most if vocabulary.field in WORD_FIELDS else None]
            pairs = zip(vocabulary.keys[columns[top]].tolist(), effects[top].tolist(), strict=True)
            found += [Influence(vocabulary.field, spelled[key], effect) for key, effect in pairs]
        if self.record and (weight := float((gradients * inputs)[-len(MEASURES) :].sum())):
            found.append(self.record.influence(paper, weight))
        return strongest_first(joined_steps(found))

    def strongest_terms(self) -> list[Influence]:
        return list(self.strongest)

    def arrays(self) -> dict[str, Array]:
        arrays = {"strongest": text_array([astuple(term)[:3] for term in self.strongest])}
        for projection in self.projections:
            arrays |= projection.arrays()
        return arrays | self.network.arrays() | (self.record.arrays() if self.record else {})


def read_scorer(arrays: Mapping[str, Array]) -> BlendScorer:
    projections = [read_projection(arrays, field) for field in FIELDS if f"{field}.keys" in arrays]
    record = read_author_history(arrays) if "record.keys" in arrays else None
    network = read_network(arrays)
    widest = max(projection.width for projection in projections)
    spare = len(network.direct) - widest - (len(MEASURES) if record else 0)
    if spare == _POSITION_INPUTS:
        network = network.after(np.delete(np.eye(len(network.direct)), [widest, widest + 1], 0))
    elif spare:
        raise ValueError("its parts do not fit together")
    listed = TypeAdapter(list[tuple[str, str, FiniteFloat]])
    terms = listed.validate_json(arrays["strongest"].tobytes())
    strongest = [
        Influence(one_line(field), one_line(term), weight) for field, term, weight in terms
    ]
    return BlendScorer(projections, record, network, strongest)
