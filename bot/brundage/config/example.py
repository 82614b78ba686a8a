"""The example config, written from the declared settings so that it cannot drift from them."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from inspect import getdoc

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from brundage.config.base import Section
from brundage.config.schema import is_named, kind_of, sections_in
from brundage.config.settings import Settings

_PREFACE = """\
Settings for brundage. Every line is optional: remove the # before a setting, and before its
[section], to change it. The values are the defaults, unless marked as an example.

Any setting can come from the environment, which wins over this file: [feeds.main] threshold is
BRUNDAGE_FEEDS__MAIN__THRESHOLD. Write a list there as a,b. Keep secrets there if you can."""
_EXAMPLE_NAMES = {"feeds": "main", "curators": "me"}


@dataclass(frozen=True)
class Setting:
    key: str
    value: str
    description: str
    is_default: bool


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    settings: list[Setting]


def tables(parent: type[Section] = Settings, path: str = "") -> Iterator[Table]:
    """Every table that a config file may hold, with one example of each kind."""
    for key, field in parent.model_fields.items():
        for section in sections_in(field.annotation):
            name = path + key
            if is_named(field):
                name += f".{kind_of(section) or _EXAMPLE_NAMES[key]}"
            settings = [
                _setting(key, field)
                for key, field in section.model_fields.items()
                if not sections_in(field.annotation)
            ]
            yield Table(name, getdoc(section) or "", settings)
            # Tables that every kind of channel has are shown under the first kind alone.
            if section is sections_in(field.annotation)[0]:
                yield from tables(section, f"{name}.")


def example_config() -> str:
    blocks = [_prose(_PREFACE)]
    for table in tables():
        blocks.append(f"\n{_prose(table.description)}\n# [{table.name}]")
        for setting in table.settings:
            note = "" if setting.is_default else " For example:"
            blocks.append(
                f"{_prose(setting.description + note)}\n# {setting.key} = {setting.value}"
            )
    return "\n\n".join(blocks) + "\n"


def _setting(key: str, field: FieldInfo) -> Setting:
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    value = default if default is not None else (field.examples or [""])[0]
    spelled = json.dumps(to_jsonable_python(value), ensure_ascii=False)
    return Setting(key, spelled, field.description or "", default is not None)


def _prose(text: str) -> str:
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    return "\n##\n".join(
        textwrap.fill(paragraph, 98, initial_indent="## ", subsequent_indent="## ")
        for paragraph in paragraphs
    )
