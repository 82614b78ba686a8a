"""The terms that count most. A model knows them only by their hashes, so they are spelt here."""

from dataclasses import replace

import numpy as np

from brundage.scoring.batch import Batch, batches
from brundage.scoring.blend import BlendScorer
from brundage.scoring.scorer import Influence
from brundage.scoring.terms import Array
from brundage.scoring.vocabulary import Projection
from brundage.scoring.wording import is_telling
from brundage_training.examples import Examples

_EACH_WAY = {"text": 120, "traits": 8, "style": 2}
_PICKS_SAMPLED, _OTHERS_SEARCHED = 200, 3000


def with_strongest_terms(scorer: BlendScorer, examples: Examples) -> BlendScorer:
    """A term's weight is what one mention adds to the log-odds of a typical pick."""
    picks = Batch(examples.where(examples.liked).papers[-_PICKS_SAMPLED:])
    inputs, shrinks = scorer.inputs(picks)
    gradients = np.mean([scorer.network.gradients(own) for own in inputs], 0)
    searched = [picks, *batches(examples.thinned(_OTHERS_SEARCHED).papers)]
    terms = []
    for projection, shrink in zip(scorer.projections, np.median(shrinks, 0), strict=True):
        if (field := projection.vocabulary.field) not in _EACH_WAY:
            continue
        effects = _effects(projection, gradients, shrink, picks)
        order = np.argsort(effects)
        columns = np.union1d(order[: _EACH_WAY[field]], order[-_EACH_WAY[field] :])
        wanted = dict(
            zip(projection.vocabulary.keys[columns].tolist(), effects[columns], strict=True)
        )
        for batch in searched:
            found = batch.spell(field, np.array(list(wanted), np.uint32)) if wanted else {}
            terms += [Influence(field, term, float(wanted.pop(key))) for key, term in found.items()]
    telling = [term for term in terms if term.field != "text" or is_telling(term.feature)]
    return replace(scorer, strongest=sorted(telling, key=lambda term: -term.weight))


def _effects(projection: Projection, gradients: Array, shrink: float, picks: Batch) -> Array:
    vocabulary = projection.vocabulary
    bag = picks.bag(vocabulary.field)
    _, columns, values = vocabulary.values(bag)
    unscaled = bag.known(vocabulary.keys)[2] @ vocabulary.idf[columns]
    weights = projection.term_weights(gradients, shrink, np.arange(len(vocabulary.keys)))
    effects: Array = weights * vocabulary.idf * values.sum() / max(unscaled, 1)
    return effects
