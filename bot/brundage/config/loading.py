"""Settings from the config file and the environment, or one line that says what is wrong."""

import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from brundage.config.base import NAME_PATTERN
from brundage.config.database import sqlite_url
from brundage.config.schema import keys_at
from brundage.config.settings import Settings
from brundage.errors import ConfigError

DEFAULT_CONFIG = Path("config.toml")
_PREFIX = "BRUNDAGE_"
# What Procfile hosts set. The BRUNDAGE_ spelling of the same setting wins over these.
_HOST_VARIABLES = {"DATABASE_URL": ["database", "url"], "PORT": ["service", "port"]}


def load_settings(named_file: Path | None, environment: Mapping[str, str]) -> Settings:
    """The environment wins over the file. A file that was named must exist."""
    path = named_file or DEFAULT_CONFIG
    return settings_from(_read(path) if named_file or path.exists() else {}, path, environment)


def settings_from(
    written: Mapping[str, Any], path: Path, environment: Mapping[str, str]
) -> Settings:
    """The settings that a file at `path` with these values would give."""
    values = deepcopy(dict(written))
    for keys, value in _overrides(environment):
        _override(values, keys, value)
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        problems = "; ".join(_describe(problem, values) for problem in error.errors())
        raise ConfigError(f"Bad config: {problems}") from None
    return _anchor_database(settings, path.absolute().parent)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise ConfigError(f"No config file at {path}. `brundage init` writes one.") from None
    except OSError as error:
        raise ConfigError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        # The docs and `tune` give whole sections, which people paste below the one they have.
        hint = ". Move its lines under the first such heading." if "twice" in str(error) else ""
        raise ConfigError(
            f"The config file {path} is not valid UTF-8 TOML: {error}{hint}"
        ) from None


def _overrides(environment: Mapping[str, str]) -> Iterator[tuple[list[str], str]]:
    for variable, keys in _HOST_VARIABLES.items():
        if environment.get(variable):
            yield keys, environment[variable]
    for variable, value in environment.items():
        if variable.startswith(_PREFIX) and "__" in variable and value:
            yield variable.removeprefix(_PREFIX).lower().split("__"), value


def _override(table: dict[str, Any], keys: list[str], value: str) -> None:
    # A variable's name cannot spell `[channels.My-Bot]`, so MY_BOT stands for it.
    spellings = {key.lower().replace("-", "_").replace(".", "_"): key for key in table}
    key = spellings.get(keys[0], keys[0])
    if len(keys) == 1:
        table[key] = value
        return
    if not isinstance(table.get(key), dict):
        table[key] = {}
    _override(table[key], keys[1:], value)


def _describe(problem: ErrorDetails, values: dict[str, Any]) -> str:
    location = problem["loc"]
    name = ".".join(_spelled(location, values))
    if problem["type"] == "extra_forbidden":
        known = keys_at(location[:-1])
        nearest = get_close_matches(str(location[-1]).lower(), known, 1, cutoff=0.5)
        hint = f"did you mean {nearest[0]}?" if nearest else f"known here: {', '.join(known)}"
        return f"{name} is not a setting ({hint})"
    if problem.get("ctx", {}).get("pattern") == NAME_PATTERN:
        return f"{name}: a name is up to 64 letters, digits, dots, dashes and underscores"
    if problem["type"] == "missing":
        variable = _PREFIX + "__".join(_spelled(location, values)).upper().replace("-", "_")
        return f"{name} is missing (set it in the config file or as {variable})"
    message = problem["msg"].removeprefix("Value error, ")
    return f"{name}: {message}" if name else message


def _spelled(location: tuple[int | str, ...], values: Any) -> Iterator[str]:
    """The keys as the user wrote them: pydantic puts a table's `kind` among them."""
    for key in location:
        table = values if isinstance(values, dict) else {}
        if key != "[key]" and (key in table or key != table.get("kind")):
            values = table.get(key)
            yield str(key)


def _anchor_database(settings: Settings, folder: Path) -> Settings:
    if not (file := settings.database.file):
        return settings
    database = settings.database.model_copy(update={"url": sqlite_url(folder / file.expanduser())})
    return settings.model_copy(update={"database": database})
