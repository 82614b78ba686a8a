"""One module per format. A new module here is found by itself; see `Format` for what it needs."""

import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath
from typing import Protocol, cast

from brundage.domain import Reference
from brundage.picks.reading_lists.document import Document


class Format(Protocol):
    """Every format is imported to read any file, so each imports its parser inside `read`."""

    # Found in the opening of such a file, whatever it is called.
    SIGNATURE: re.Pattern[str] | None
    # For files that no signature fits.
    SUFFIXES: tuple[str, ...]
    # The paths to read in the zip or tar that a service exports.
    ARCHIVE_MEMBERS: re.Pattern[str] | None

    def read(self, document: Document) -> Iterator[Reference]: ...


def all_formats() -> dict[str, Format]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: cast(Format, import_module(f"{__name__}.{name}")) for name in names}


def format_of(document: Document) -> Format:
    formats = all_formats()
    suffix = PurePath(document.name).suffix.lower()
    by_content = [
        f for f in formats.values() if f.SIGNATURE and f.SIGNATURE.search(document.opening)
    ]
    by_name = [f for f in formats.values() if suffix in f.SUFFIXES]
    return (*by_content, *by_name, formats["plain_text"])[0]
