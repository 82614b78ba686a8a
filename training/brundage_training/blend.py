"""The default kind: linear members and the authors' history, under a small network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from brundage.progress import progress
from brundage.scoring.author_history import MEASURES, AuthorHistory
from brundage.scoring.blend import BlendScorer
from brundage.scoring.bylines import Bylines
from brundage.scoring.network import Network
from brundage.scoring.terms import Array
from brundage_training.author_history import author_history
from brundage_training.embedding import Embedding, learn_embedding
from brundage_training.encoder import add_encoder
from brundage_training.examples import SHORT_LIST, Examples
from brundage_training.matrices import Features
from brundage_training.members import MEMBERS, fit_members
from brundage_training.network import fit_network
from brundage_training.prior import mix_in
from brundage_training.recipe import Fitted, Recipe
from brundage_training.strongest import with_strongest_terms
from brundage_training.validation import ROUNDING, calibration, later_days, validation_of

_FIELDS = ("text", "comments", "traits", "style")
# The weights of the standardised inputs. With few picks, fitting hardly changes them.
_MIX = {
    "all terms": 1,
    "meaning": 0.85,
    "form": 0.25,
    "last author's fit": 0.2,
    "best fit": 0.1,
    "team size": 0.1,
    "overlap rate": 0.07,
}
# Held-out picks that stand this many deviations out by their rare words are on a narrow subject.
# Each further deviation gives those words this much weight.
_NARROW_FROM, _WEIGHT_A_DEVIATION = 3, 0.25
# What the network reads besides: the embedding's main dimensions, and the commonest traits.
_DIMENSIONS_READ, _TRAITS_READ = 40, 60
_SIDE_INPUT_SPREAD = 0.8
_FOLDS, _FOLDS_TO_VALIDATE = 5, 3
_HALF_LIFE_IN_DAYS, _LEAST_RECENCY = 120, 0.1
_PAPERS_AT_ONCE = 2000


@dataclass(frozen=True)
class _Unlabelled:
    """What is learnt from the papers alone, and so serves both fits."""

    features: Features
    bylines: Bylines
    embedding: Embedding


def fit(examples: Examples, recipe: Recipe) -> Fitted:
    later = later_days(examples)
    with progress("Training", 2 + len(MEMBERS) * (1 if later is None else 2)) as advance:
        features, bylines = Features.of(examples.papers, _FIELDS), Bylines.of(examples.papers)
        advance(1)
        unlabelled = _Unlabelled(features, bylines, learn_embedding(features, bylines))
        advance(1)
        scorer, margins = _fit(unlabelled, examples, recipe, _FOLDS, advance)
        held, rows = examples, np.ones(len(examples), bool)
        if later is not None:
            earlier = examples.where(~later)
            _, forward = _fit(unlabelled, earlier, recipe, _FOLDS_TO_VALIDATE, advance)
            held, rows = examples.where(later), later
            margins[later] = forward[later]
    del features, unlabelled

    slope, offset = calibration(margins[rows], held.liked, held.sample_weight)
    odds = slope * margins + offset
    scorer = replace(scorer, network=scorer.network.rescaled(slope, offset))
    scorer = with_strongest_terms(scorer, examples)
    validation = None if later is None else validation_of(held, odds[later])
    fitted = Fitted(scorer, validation, {"members": ", ".join(MEMBERS)})
    held_odds = odds[rows]
    if recipe.encode and later is not None and examples.picks > SHORT_LIST:
        fitted, held_odds = add_encoder(recipe.encode, fitted, scorer, examples, odds, later)
    return mix_in(recipe.prior, fitted, held, held_odds, examples.picks) if recipe.prior else fitted


def _fit(
    unlabelled: _Unlabelled,
    examples: Examples,
    recipe: Recipe,
    folds: int,
    advance: Callable[[int], None],
) -> tuple[BlendScorer, Array]:
    """A scorer, and every paper's margin from members that had not seen its label.

    The examples are the first of the papers, and nothing is known of the others' labels.
    """
    features, embedding, known = unlabelled.features, unlabelled.embedding, slice(len(examples))
    members = fit_members(features, embedding, examples, folds, advance)
    dimensions = embedding.of_papers[:, :_DIMENSIONS_READ]
    trait_keys, traits = features.commonest("traits", _TRAITS_READ)
    names = [*MEMBERS, *["side"] * (dimensions.shape[1] + len(trait_keys))]
    columns = [members.margins, dimensions, traits]
    history = None
    if recipe.use_authors:
        standard = _standardised(members.margins[known], MEMBERS, examples)[0]
        likeness = standard @ _mix(standard, MEMBERS, examples)
        history = author_history(examples, unlabelled.bylines.part(0, len(examples)), likeness)
        names += MEASURES
        columns.append(_measures(history, unlabelled.bylines))
    inputs = np.hstack(columns, dtype=np.float32)

    network = _mixer(inputs[known], names, examples)
    text, *others = features.projections(members.on_terms)
    projections = [replace(text, embedded=embedding.columns, vectors=embedding.vectors), *others]
    wiring = _wiring(members.on_embedding, dimensions.shape[1], len(names))
    scorer = BlendScorer(projections, trait_keys, history, network.after(wiring))
    parts = np.array_split(inputs, len(inputs) // _PAPERS_AT_ONCE + 1)
    return scorer, np.concatenate([network.log_odds(part) for part in parts])


def _measures(history: AuthorHistory, bylines: Bylines) -> Array:
    starts = range(0, len(bylines.sizes), _PAPERS_AT_ONCE)
    parts = (bylines.part(start, start + _PAPERS_AT_ONCE) for start in starts)
    return np.vstack([history.measures(part) for part in parts], dtype=np.float32)


def _mixer(inputs: Array, names: Sequence[str], examples: Examples) -> Network:
    standard, centre, scale = _standardised(inputs, names, examples)
    mix = _mix(standard, names, examples)
    # Rejected papers were shown for their high margins, and would teach that those are bad.
    weights = replace(examples, rejected=np.zeros(len(examples), bool)).fit_weights()
    age = examples.days[-1] - examples.days
    weights *= 0.5 ** (age / _HALF_LIFE_IN_DAYS) + _LEAST_RECENCY
    network = fit_network(standard, examples.liked, weights, mix)
    return network.after(np.diag(scale), -centre * scale)


def _standardised(
    inputs: Array, names: Sequence[str], examples: Examples
) -> tuple[Array, Array, Array]:
    """The inputs in deviations of the papers passed over, and the centre and scale of that."""
    others = (~examples.liked)[:, None]
    centre = inputs.mean(0, where=others)
    deviation = inputs.std(0, where=others)
    spread = np.array([_SIDE_INPUT_SPREAD if name == "side" else 1 for name in names], np.float32)
    scale = np.divide(spread, deviation, out=np.zeros_like(spread), where=deviation > ROUNDING)
    standard = inputs - centre
    standard *= scale
    return standard, centre, scale


def _mix(standard: Array, names: Sequence[str], examples: Examples) -> Array:
    narrowness = standard[examples.liked, names.index("rare words")].mean() - _NARROW_FROM
    weights = _MIX | {"rare words": _WEIGHT_A_DEVIATION * max(float(narrowness), 0)}
    return np.array([weights.get(name, 0.0) for name in names])


def _wiring(on_embedding: Array, dimensions_read: int, width: int) -> Array:
    """From the scorer's inputs, which hold the whole embedding, to those that were fitted on.

    The last member is itself a sum over the embedding, so the scorer need not work it out.
    """
    on_terms = len(MEMBERS) - 1
    identity = np.eye(width - 1 - dimensions_read + len(on_embedding))
    members, embedding, rest = np.split(identity, [on_terms, on_terms + len(on_embedding)], axis=1)
    meaning = embedding @ on_embedding
    return np.column_stack([members, meaning, embedding[:, :dimensions_read], rest])
