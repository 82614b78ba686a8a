"""A curator's own model, mixed with another model's taste."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np

from brundage.scoring import blend
from brundage.scoring.author_history import HISTORY_PHRASES
from brundage.scoring.batch import Batch
from brundage.scoring.model_file import checked, read_arrays, text_array
from brundage.scoring.scorer import Influence, TrainedScorer, log_odds, probability, strongest_first
from brundage.scoring.terms import Array
from brundage.scoring.with_encoder import Encode, WithEncoder, read_with_encoder

MOST_DEPTH = 3
_PREFIX = "prior/"
_priors_in_use: WeakValueDictionary[bytes, TrainedScorer] = WeakValueDictionary()


@dataclass(frozen=True)
class WithPrior:
    """The prior is copied in, so that nothing which later happens to it changes this model."""

    own: TrainedScorer
    prior: TrainedScorer
    prior_kind: str
    own_weight: float
    prior_weight: float
    bias: float

    def scores(self, batch: Batch) -> Array:
        own, prior = log_odds(self.own.scores(batch)), log_odds(batch.scored_by(self.prior))
        return probability(self.own_weight * own + self.prior_weight * prior + self.bias)

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        # Another curator's picks must not pass for this one's.
        prior = [
            Influence("traits", "what the prior knows of its authors", found.weight)
            if found.field == "authors" or found.feature in HISTORY_PHRASES
            else found
            for found in self.prior.influences(batch, row)
        ]
        return strongest_first(self._joined(self.own.influences(batch, row), prior))

    def strongest_terms(self) -> list[Influence]:
        terms = self._joined(self.own.strongest_terms(), self.prior.strongest_terms())
        return sorted(terms, key=lambda term: -term.weight)

    def _joined(self, own: Iterable[Influence], prior: Iterable[Influence]) -> list[Influence]:
        weights: dict[tuple[str, str], float] = defaultdict(float)
        picks: dict[tuple[str, str], int] = {}
        for share, influences in ((self.own_weight, own), (self.prior_weight, prior)):
            for found in influences:
                weights[found.field, found.feature] += share * found.weight
                picks.setdefault((found.field, found.feature), found.picks)
        return [Influence(*key, weight, picks[key]) for key, weight in weights.items()]

    def arrays(self) -> dict[str, Array]:
        return {
            **self.own.arrays(),
            **{_PREFIX + name: array for name, array in self.prior.arrays().items()},
            "prior.kind": text_array(self.prior_kind),
            "prior.weights": np.array([self.own_weight, self.prior_weight, self.bias], np.float32),
        }


def depth(scorer: TrainedScorer) -> int:
    """How many priors lie within one another."""
    return 1 + depth(scorer.prior) if isinstance(scorer, WithPrior) else 0


def given_encoder(scorer: TrainedScorer, encode: Encode) -> TrainedScorer:
    """The scorer, with the encoder handed to each part of it that was trained with one."""
    if isinstance(scorer, WithPrior):
        own, prior = (given_encoder(part, encode) for part in (scorer.own, scorer.prior))
        return replace(scorer, own=own, prior=prior)
    if isinstance(scorer, WithEncoder):
        return replace(scorer, encode=encode)
    return scorer


def read_scorer(arrays: Mapping[str, Array]) -> TrainedScorer:
    """A blend, with or without the encoder's reading and a prior."""
    plain = blend.read_scorer(arrays)
    own = read_with_encoder(arrays, plain) if "encoder.weights" in arrays else plain
    if "prior.kind" not in arrays:
        return own
    kind = str(json.loads(arrays["prior.kind"].tobytes()))
    inner = {
        name.removeprefix(_PREFIX): a for name, a in arrays.items() if name.startswith(_PREFIX)
    }
    own_weight, prior_weight, bias = checked(arrays, "prior.weights", np.float32, 3).tolist()
    return WithPrior(own, _shared_prior(kind, inner), kind, own_weight, prior_weight, bias)


def _shared_prior(kind: str, arrays: Mapping[str, Array]) -> TrainedScorer:
    """A lab's models mostly hold copies of one prior, which is then kept and scored once."""
    digest = hashlib.sha256(kind.encode())
    for name, array in arrays.items():
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    if (prior := _priors_in_use.get(key := digest.digest())) is None:
        prior = _priors_in_use[key] = read_arrays(kind, arrays)
    return prior
