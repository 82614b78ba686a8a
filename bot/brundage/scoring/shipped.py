"""Where the models that come with the package are. Their cards can be read without NumPy."""

import json
import zipfile
from pathlib import Path

from brundage.scoring.card import MANIFEST, Card

DEFAULT_MODEL = "daily-papers"
SHIPPED_NAMES = (DEFAULT_MODEL, "brundage-2017")


def shipped_file(name: str) -> Path:
    return Path(__file__).with_name("models") / f"{name}.model"


def shipped_card(name: str) -> Card:
    with zipfile.ZipFile(shipped_file(name)) as archive:
        return Card.model_validate(json.loads(archive.read(MANIFEST))["card"])
