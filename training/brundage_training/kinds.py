"""The kinds of model, and training one of them: values in, values out."""

from datetime import datetime
from importlib import import_module

from brundage.errors import InputError
from brundage.scoring.card import Card
from brundage.scoring.model_file import Model, read_model, write_model
from brundage_training.examples import Examples
from brundage_training.keras_setup import require_keras
from brundage_training.recipe import Fitted, Recipe

DEFAULT_KIND = "blend"
# Each module has `fit(examples, recipe) -> Fitted`, and is imported only when it is used.
KINDS = {
    DEFAULT_KIND: "brundage_training.blend",
    "logistic": "brundage_training.logistic",
    "cnn": "brundage_training.cnn",
}


def check_kind(kind: str) -> None:
    if kind not in KINDS:
        raise InputError(f"No kind of model is named {kind}. The kinds are: {', '.join(KINDS)}.")
    if kind == "cnn":
        require_keras("The kind cnn")


def train_model(curator: str, examples: Examples, recipe: Recipe, now: datetime) -> Model:
    check_kind(recipe.kind)
    fitted: Fitted = import_module(KINDS[recipe.kind]).fit(examples, recipe)
    notes = fitted.notes
    if fitted.validation is None:
        notes += ("There were too few picks to validate on later days, so settings are fixed.",)
    judged = examples.where(examples.liked | examples.rejected | (examples.sample_weight > 0))
    card = Card(
        curator=curator,
        kind=recipe.kind,
        trained_at=now,
        first_day=judged.papers[0].day,
        last_day=judged.papers[-1].day,
        papers=len(examples),
        picks=examples.picks,
        uses_authors=recipe.use_authors,
        prior=fitted.prior,
        settings=fitted.settings,
        validation=fitted.validation,
        notes=notes,
    )
    # Through its file, so that a model which could not be loaded is never stored.
    return read_model(write_model(Model(card, fitted.scorer)), "The new model")
