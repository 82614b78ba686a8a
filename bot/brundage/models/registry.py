"""Finding a model by name, and storing a new version. NumPy is imported only to load one."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from brundage.context import Context
from brundage.errors import InputError
from brundage.scoring.card import Card
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_card, shipped_file
from brundage.store import models as stored
from brundage.store.database import Transaction

if TYPE_CHECKING:
    from brundage.scoring.model_file import Model
    from brundage.scoring.scorer import TrainedScorer
    from brundage.scoring.with_encoder import Encode


@dataclass(frozen=True)
class LoadedModel:
    name: str
    version: int | None  # None for a shipped model.
    scorer: "TrainedScorer"
    card: Card


def load_model(context: Context, name: str, version: int | None = None) -> LoadedModel:
    """That version; or else the one in use; or else the shipped model of that name."""
    from brundage.scoring.model_file import read_model
    from brundage.scoring.with_prior import given_encoder

    version, file = model_bytes(context, name, version)
    which = f"Version {version} of the model" if version else "The shipped model"
    model = read_model(file, f"{which} {name}")
    encode = encoder(context)
    scorer = given_encoder(model.scorer, encode) if encode else model.scorer
    return LoadedModel(name, version, scorer, model.card)


def encoder(context: Context) -> "Encode | None":
    from brundage.models.encoder import Encoder

    settings = context.settings.training
    return Encoder(settings.encoder_folder) if settings.use_encoder else None


def model_bytes(
    context: Context, name: str, version: int | None = None
) -> tuple[int | None, bytes]:
    """The version that `load_model` would load, and its model file."""
    with context.db.read() as tx:
        version = stored.active_version(tx, name) if version is None else version
        if version is None and name in SHIPPED_NAMES:
            return None, shipped_file(name).read_bytes()
        if version is None or (file := stored.model_file(tx, name, version)) is None:
            raise _no_such_model(tx, name, version)
        return version, file


def load_card(context: Context, name: str, version: int | None = None) -> Card:
    """The card of the model that `load_model` would load."""
    with context.db.read() as tx:
        for found in stored.versions(tx, name):
            if found.active if version is None else found.version == version:
                return Card.model_validate(found.card)
        if version is None and name in SHIPPED_NAMES:
            return shipped_card(name)
        raise _no_such_model(tx, name, version)


def save_model(context: Context, name: str, model: "Model", *, use: bool = True) -> int:
    """Store a new version and return its number. It appears whole or not at all."""
    from brundage.scoring.model_file import write_model

    file = write_model(model)
    with context.db.write() as tx:
        version = stored.add_version(tx, name, model.card.model_dump(mode="json"), file)
        if use:
            stored.use_version(tx, name, version)
        stored.drop_old_versions(tx, name, context.settings.training.keep_versions)
    return version


def _no_such_model(tx: Transaction, name: str, version: int | None) -> InputError:
    from brundage.store.picks import curators

    if numbers := [str(found.version) for found in stored.versions(tx, name)]:
        wanted = "no version in use" if version is None else f"no version {version}"
        return InputError(f"The model {name} has {wanted}. Its versions: {', '.join(numbers)}.")
    if name in SHIPPED_NAMES:
        return InputError(f"The model {name} has no version {version}, only the shipped one.")
    if name in curators(tx):
        return InputError(f"{name} has picks but no model yet. Run `brundage train {name}`.")
    names = sorted({*SHIPPED_NAMES, *(found.name for found in stored.versions(tx))})
    return InputError(
        f"No model is named {name}. The models are: {', '.join(names)}. "
        "To make one, run `brundage picks add` and then `brundage train`."
    )
