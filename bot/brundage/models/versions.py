"""Listing a model's versions, switching between them, and moving them in and out as files."""

import re
from dataclasses import dataclass
from pathlib import Path

from brundage.config.base import NAME_PATTERN
from brundage.context import Context
from brundage.errors import BrundageError, InputError
from brundage.models.registry import LoadedModel, load_card, load_model, model_bytes, save_model
from brundage.scoring.card import Card
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_card, shipped_file
from brundage.store import models as stored
from brundage.store.drafts import drafting
from brundage.text.cleaning import one_line

SHIPPED = "shipped"


@dataclass(frozen=True)
class Version:
    """`number` is None for a shipped model. `feeds` are those that score with this version."""

    name: str
    number: int | None
    in_use: bool
    feeds: tuple[str, ...]
    card: Card

    @property
    def label(self) -> str:
        return str(self.number or SHIPPED)

    def __str__(self) -> str:
        return version_phrase(self.name, self.number)


def version_phrase(name: str, number: int | None) -> str:
    return f"version {number} of {name}" if number else f"the shipped {name}"


def list_versions(context: Context, name: str | None = None) -> list[Version]:
    """By name, each model's oldest first. A shipped model comes before its trained versions."""
    with context.db.read() as tx:
        rows = stored.versions(tx, name)
    replaced = {row.name for row in rows if row.active}
    found: list[tuple[str, int | None, bool, Card]] = [
        (shipped, None, shipped not in replaced, shipped_card(shipped))
        for shipped in SHIPPED_NAMES
        if name in (None, shipped)
    ]
    found += [(row.name, row.version, row.active, Card.model_validate(row.card)) for row in rows]
    if name is not None and not found:
        load_card(context, name)  # Raises the error that names the models there are.
    return [
        Version(model, number, in_use, feeds_on(context, model) if in_use else (), card)
        for model, number, in_use, card in sorted(found, key=lambda row: row[0])
    ]


def feeds_on(context: Context, model: str) -> tuple[str, ...]:
    feeds = context.settings.feeds.items()
    return tuple(name for name, feed in feeds if feed.model == model and not feed.topic)


def find_version(context: Context, name: str, label: str | None = None) -> Version:
    """`label` is a number or `shipped`. Without it, the version in use."""
    versions = list_versions(context, name)
    for version in versions:
        if version.in_use if label is None else version.label == label.lower().removeprefix("v"):
            return version
    wanted = "in use" if label is None else one_line(label)
    labels = ", ".join(version.label for version in versions)
    raise InputError(f"The model {name} has no version {wanted}. Its versions: {labels}.")


def load_version(context: Context, name: str, number: int | None) -> LoadedModel:
    """Here None is the shipped model, even where a trained version has taken its place."""
    from brundage.scoring.model_file import read_model

    if number is not None or name not in SHIPPED_NAMES:
        return load_model(context, name, number)
    model = read_model(shipped_file(name).read_bytes(), f"The shipped model {name}")
    return LoadedModel(name, None, model.scorer, model.card)


def switch(context: Context, name: str, label: str) -> Version:
    version = find_version(context, name, label)
    load_version(context, name, version.number)  # A damaged one is never put in use.
    with context.db.write() as tx:
        stored.use_version(tx, name, version.number)
    return find_version(context, name, label)


def roll_back(context: Context, name: str) -> Version:
    """Go back to the version before the one in use. The later ones stay stored."""
    current = find_version(context, name)
    earlier = [v for v in list_versions(context, name) if (v.number or 0) < (current.number or 0)]
    if not earlier:
        raise InputError(f"There is nothing to roll back to: {current} is the oldest there is.")
    return switch(context, name, earlier[-1].label)


def export_version(
    context: Context, name: str, label: str | None, path: Path
) -> tuple[Version, Path]:
    """The file appears whole or not at all."""
    version = find_version(context, name, label)
    if version.number:
        _, content = model_bytes(context, name, version.number)
    else:
        content = shipped_file(name).read_bytes()
    if path.is_dir():
        path /= f"{name}-{version.label}.model"
    _require_replaceable(path)
    try:
        with drafting(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise BrundageError(f"Cannot write {path}: {error.strerror}.") from None
    return version, path


def import_version(context: Context, name: str, path: Path, *, use: bool) -> Version:
    """The operator gives the name, so that a stranger's file cannot choose what it replaces."""
    from brundage.scoring.model_file import read_model

    if not re.fullmatch(NAME_PATTERN, name) or name.endswith(".model"):
        raise InputError(
            f"{one_line(name)} cannot be a model's name. Give a name of letters, digits and "
            "hyphens, and then the file: `brundage models import NAME FILE`."
        )
    model = read_model(_content_of(path), str(path))
    return find_version(context, name, str(save_model(context, name, model, use=use)))


def _content_of(path: Path) -> bytes:
    from brundage.scoring.model_file import MAX_BYTES

    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _require_replaceable(path: Path) -> None:
    """A slip of the hand must not put a model in the place of the database or a backup."""
    from brundage.scoring.model_file import read_model

    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    try:
        read_model(_content_of(path) if path.is_file() else b"", str(path))
    except InputError:
        raise InputError(
            f"{path} is not a model file, and was left as it is. Name another file."
        ) from None
