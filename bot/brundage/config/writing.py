"""Writing a new config file."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from brundage.errors import InputError

_PREFACE = "# Every other setting is explained in docs/reference/settings.md.\n"


def short_config(values: Mapping[str, Any]) -> str:
    return "\n".join([_PREFACE, *_tables(values, "")])


def refuse_to_overwrite(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists and was left as it is. Move it to start anew.")


def write_config(path: Path, text: str) -> None:
    refuse_to_overwrite(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # For its owner alone, since tokens may be put in it.
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)


def _tables(table: Mapping[str, Any], name: str) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if isinstance(value, dict)}
    # JSON's strings, numbers and lists are TOML too.
    lines = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in table.items()
        if key not in inner
    ]
    if lines:
        yield f"[{name}]\n{''.join(lines)}"
    for key, value in inner.items():
        yield from _tables(value, f"{name}.{key}" if name else key)
