"""The file that a format reads. It is only ever read in pieces, so its size costs no memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from io import IncrementalNewlineDecoder
from typing import IO

import webencodings

from brundage.errors import InputError
from brundage.text.cleaning import one_line

MEGABYTE = 1024**2
MOST_BYTES = 128 * MEGABYTE
# Attachments and years of posts make archives much larger than any bibliography.
MOST_BYTES_OF_ARCHIVE = 2048 * MEGABYTE
MOST_LINES = 2_000_000
MOST_ENTRIES = 1_000_000
LONGEST_ENTRY = 8 * MEGABYTE
_MOST_PROBLEMS = 10_000
_CHUNK_BYTES = 64 * 1024
_OPENING_LENGTH = 8192
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
# Text pasted from a web page brings no-break spaces and their kin.
_OTHER_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")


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
        """The text, with every line ending in a line feed."""
        newlines = IncrementalNewlineDecoder(None, translate=True)
        with self.open() as file:
            pieces, _ = webencodings.iter_decode(
                iter(partial(file.read, _CHUNK_BYTES), b""), "utf-8"
            )
            for piece in pieces:
                # Files that were joined have a byte order mark at each seam.
                text = newlines.decode(piece.replace("\0", "").replace("\ufeff", ""))
                yield _OTHER_SPACES.sub(" ", text)

    def lines(self) -> Iterator[str]:
        """Each with its line feed. The fence round a pasted block of code is left blank."""
        refuse_if_larger(self.name, self.size, MOST_BYTES)
        count, unfinished = 0, ""
        for chunk in self.chunks():
            *finished, rest = chunk.split("\n")
            if finished:
                finished[0], unfinished = unfinished + finished[0], ""
            unfinished += rest
            count += len(finished)
            if count > MOST_LINES:
                raise InputError(f"{self.name} has over {MOST_LINES:,} lines. Export it in parts.")
            if len(unfinished) > LONGEST_ENTRY:
                raise self.too_long(count + 1)
            for line in finished:
                yield "\n" if _CODE_FENCE.match(line) else f"{line}\n"
        yield _CODE_FENCE.sub("", unfinished)

    @cached_property
    def opening(self) -> str:
        """Enough of the text to tell its format."""
        return _CODE_FENCE.sub("", next(self.chunks(), "")[:_OPENING_LENGTH]).lstrip()

    def skip(self, location: str, cause: str) -> None:
        self.problems.append(one_line(f"{self.name}, {location}: {cause}"))
        if len(self.problems) > _MOST_PROBLEMS:
            raise InputError(
                f"Over {_MOST_PROBLEMS:,} entries are broken. The first is {self.problems[0]}"
            )

    def unreadable(self, expected: str, cause: object) -> InputError:
        detail = one_line(str(cause))[:200].rstrip(".")
        return InputError(f"{self.name} cannot be read as {expected}: {detail}. Export it again.")

    def too_long(self, line: int, limit: int = LONGEST_ENTRY) -> InputError:
        return InputError(
            f"{self.name}, line {line}: this entry is over the limit of {limit // MEGABYTE} MB. "
            "A quotation mark or brace may be left open, or the line ends lost."
        )


def refuse_if_larger(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is over its limit of {limit // MEGABYTE:,} MB. Export it in parts."
        )


def refuse_if_too_many(name: str, entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise InputError(f"{name} has over {MOST_ENTRIES:,} entries. Export it in parts.")
