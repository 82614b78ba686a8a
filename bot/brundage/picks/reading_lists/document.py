"""What a format is given, and what it gives back."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import IO

import webencodings

from brundage.errors import InputError
from brundage.text.cleaning import one_line

MEGABYTE = 1024**2
MOST_BYTES_HELD = 128 * MEGABYTE
MOST_BYTES_STREAMED = 2048 * MEGABYTE
MOST_LINES = 2_000_000
_CHUNK_BYTES = 64 * 1024
_OPENING_LENGTH = 8192
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


@dataclass
class Document:
    """A file, or a member of an archive.

    `day_first` says how to read dates such as 01/02/2026. `archive` holds all the documents that
    came with this one. A format adds to `problems` each entry that it had to skip, and to
    `warnings` what it read only in part.
    """

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    day_first: bool | None = None
    archive: Sequence["Document"] = field(default=(), repr=False)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, for formats whose files can be larger than memory."""
        with self.open() as file:
            pieces, _ = webencodings.iter_decode(
                iter(partial(file.read, _CHUNK_BYTES), b""), "utf-8"
            )
            for piece in pieces:
                # Files that were joined have a byte order mark at each seam.
                yield piece.replace("\0", "").replace("\ufeff", "")

    @cached_property
    def opening(self) -> str:
        """Enough of the text to tell its format."""
        return _tidied(next(self.chunks(), "")[:_OPENING_LENGTH]).lstrip()

    @cached_property
    def text(self) -> str:
        refuse_if_larger(self.name, self.size, MOST_BYTES_HELD)
        text = _tidied("".join(self.chunks()))
        if text.count("\n") > MOST_LINES:
            raise InputError(f"{self.name} has over {MOST_LINES:,} lines. Export it in parts.")
        return text

    def skip(self, location: str, cause: str) -> None:
        self.problems.append(one_line(f"{self.name}, {location}: {cause}"))

    def unreadable(self, expected: str, cause: object) -> InputError:
        detail = one_line(str(cause))[:200].rstrip(".")
        return InputError(f"{self.name} cannot be read as {expected}: {detail}. Export it again.")


def refuse_if_larger(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is over its limit of {limit // MEGABYTE:,} MB. Export it in parts."
        )


def _tidied(text: str) -> str:
    return _CODE_FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
