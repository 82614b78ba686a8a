"""The default kind: linear members, themes and authors' track records, under a small network."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from brundage.progress import progress
from brundage.scoring.author_history import MEASURES
from brundage.scoring.batch import batches
from brundage.scoring.blend import BlendScorer
from brundage.scoring.terms import Array
from brundage_training.author_history import author_history
from brundage_training.encoder import add_encoder
from brundage_training.examples import Examples
from brundage_training.matrices import Features
from brundage_training.members import MEMBERS, fit_members
from brundage_training.network import fit_network
from brundage_training.prior import mix_in
from brundage_training.recipe import Fitted, Recipe
from brundage_training.strongest import with_strongest_terms
from brundage_training.themes import MAIN_THEMES, Themes, find_themes
from brundage_training.validation import calibration, later_days, spread_of, validation_of

_FIELDS = ("text", "title", "comments", "traits")
# Fewer picks cannot teach a style, and with more the words already tell it.
_PICKS_FOR_STYLE = range(100, 501)
# The weights that the network starts from, and keeps where the picks are few.
_MIX = {"words": 1, "subject": 1, "shape": 0.35, "mean fit": 0.4, "team size": 0.25}
_THEME_SPREAD = 0.8
_HALF_LIFE_IN_DAYS = 120


def fit(examples: Examples, recipe: Recipe) -> Fitted:
    later = later_days(examples)
    with progress("Training", 2 + len(MEMBERS) * (1 if later is None else 2)) as advance:
        fields = (*_FIELDS, "style") if examples.picks in _PICKS_FOR_STYLE else _FIELDS
        features = Features.of(examples.papers, fields)
        advance(1)
        themes = find_themes(features, examples.papers)
        advance(1)
        scorer, margins = _fit(features, themes, examples, recipe.use_authors, advance)
        held, rows = examples, np.ones(len(examples), bool)
        if later is not None:
            trial, _ = _fit(features, themes, examples.where(~later), recipe.use_authors, advance)
            held, rows = examples.where(later), later
            margins[later] = np.concatenate([trial.log_odds(b) for b in batches(held.papers)])
    del features, themes

    slope, offset = calibration(margins[rows], held.liked, held.sample_weight)
    odds = slope * margins + offset
    scorer = replace(scorer, network=scorer.network.rescaled(slope, offset))
    scorer = with_strongest_terms(scorer, examples)
    validation = None if later is None else validation_of(held, odds[later])
    fitted = Fitted(scorer, validation, {"members": ", ".join(MEMBERS)})
    held_odds = odds[rows]
    if recipe.encode and later is not None:
        fitted, held_odds = add_encoder(recipe.encode, fitted, scorer, examples, odds, later)
    return mix_in(recipe.prior, fitted, held, held_odds, examples.picks) if recipe.prior else fitted


def _fit(
    features: Features,
    themes: Themes,
    examples: Examples,
    use_authors: bool,
    advance: Callable[[int], None],
) -> tuple[BlendScorer, Array]:
    """A scorer, and the examples' margins from members that had not seen them.

    The examples are the first rows of the features, and nothing is known of the others' labels.
    """
    members = fit_members(features, themes, examples, advance)
    on_themes = themes.places[: len(examples), :MAIN_THEMES]
    names = [*MEMBERS, *["theme"] * on_themes.shape[1]]
    columns = [members.margins[: len(examples)], on_themes]
    inputs = np.hstack(columns, dtype=np.float32)
    record = author_history(examples, _mixed(inputs, names)) if use_authors else None
    if record:
        names += MEASURES
        measures = np.vstack([record.measures(batch.bylines) for batch in batches(examples.papers)])
        inputs = np.hstack([inputs, measures], dtype=np.float32)

    recency = 0.5 ** ((examples.days[-1] - examples.days) / _HALF_LIFE_IN_DAYS) + 0.1
    network = fit_network(
        inputs,
        examples.liked,
        examples.fit_weights() * recency,
        _mix(names),
        np.array([_THEME_SPREAD if name == "theme" else 1.0 for name in names]),
    )
    text, *others = features.projections(members.coefficients)
    projections = [replace(text, common=themes.common, themes=themes.axes), *others]
    wiring = _wiring(members.on_themes, on_themes.shape[1], len(names))
    return BlendScorer(projections, record, network.after(wiring)), network.log_odds(inputs)


def _mix(names: Sequence[str]) -> Array:
    return np.array([_MIX.get(name, 0.0) for name in names])


def _mixed(inputs: Array, names: Sequence[str]) -> Array:
    """How like the picks each paper is, by the fixed mix of these inputs."""
    mixed: Array = inputs @ (_mix(names) / [spread_of(column) for column in inputs.T])
    return mixed


def _wiring(subject: Array, themes_read: int, width: int) -> Array:
    """From the scorer's inputs, which have every theme, to those that the network was fitted on.

    The last member is itself a sum of themes, so the scorer need not work it out.
    """
    on_terms = len(MEMBERS) - 1
    identity = np.eye(width - 1 - themes_read + len(subject))
    members, themes, rest = np.split(identity, [on_terms, on_terms + len(subject)], axis=1)
    return np.column_stack([members, themes @ subject, themes[:, :themes_read], rest])
