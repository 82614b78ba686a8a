"""Papers in JSON Lines: this project's own form, and Kaggle's snapshot of arXiv."""

import gzip
import logging
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import IO, Any

import orjson

from brundage.domain import Paper
from brundage.errors import InputError
from brundage.papers.arxiv.records import (
    Submission,
    dated,
    make_paper,
    says_withdrawn,
    submission_time,
)
from brundage.progress import progress
from brundage.text.dates import unambiguous_date
from brundage.text.names import split_byline

log = logging.getLogger(__name__)

LONGEST_LINE = 2**20
MOST_BAD_LINES_IN_A_ROW = 1000
# Papers compress about threefold; generated ones, at most some fortyfold.
MOST_EXPANSION = 200
_EXPANSION_ALLOWANCE = 2**24
_MOST_LINES_REPORTED = 100
_CHUNK_LINES = 4000
_CHUNK_BYTES = 2**23


@dataclass(frozen=True)
class BadRecord:
    line: int
    problem: str


@dataclass
class Chunk:
    """A run of lines. `estimated` holds the papers whose record gave no day."""

    stated: list[Paper] = field(default_factory=list)
    estimated: list[Paper] = field(default_factory=list)
    bad: list[BadRecord] = field(default_factory=list)

    @property
    def papers(self) -> list[Paper]:
        return self.stated + self.estimated


def read_papers(path: Path) -> Iterator[Paper | BadRecord]:
    for chunk in read_chunks(path):
        yield from chunk.papers
        yield from chunk.bad


def read_and_report(path: Path, work: str) -> Iterator[Chunk]:
    """`read_chunks`, showing the progress of this work and logging the first bad records."""
    size, reported = path.stat().st_size if path.is_file() else None, 0
    if size == 0:
        log.warning("%s is empty.", path)
    with progress(f"{work} {path.name}", size) as advance:
        for chunk in read_chunks(path, advance):
            for bad in chunk.bad[: _MOST_LINES_REPORTED - reported]:
                log.error("%s, line %d: %s.", path, bad.line, bad.problem)
                reported += 1
            yield chunk


def read_chunks(path: Path, advance: Callable[[int], None] = lambda _: None) -> Iterator[Chunk]:
    """Stream a plain, gzipped or zipped file. `advance` is told of the bytes read from disk.

    A file that breaks off raises InputError once everything before the break has been yielded.
    """
    chunk, submissions, size, bad_in_a_row = Chunk(), list[Submission](), 0, 0
    failure = None
    try:
        for number, line in _lines(path, advance):
            try:
                record = _record(line)
            except ValueError as problem:
                chunk.bad.append(BadRecord(number, str(problem)))
                if (bad_in_a_row := bad_in_a_row + 1) == MOST_BAD_LINES_IN_A_ROW:
                    raise InputError(
                        f"{path}: gave up at line {number}, after {bad_in_a_row:,} bad lines in a "
                        "row. It should hold one JSON object a line, with id, date and title."
                    ) from None
            else:
                bad_in_a_row = 0
                if isinstance(record, Paper):
                    chunk.stated.append(record)
                else:
                    submissions.append(record)
            size += max(len(line), _CHUNK_BYTES // _CHUNK_LINES)
            if size >= _CHUNK_BYTES:
                yield Chunk(chunk.stated, dated(submissions), chunk.bad)
                chunk, submissions, size = Chunk(), [], 0
    except InputError as error:
        failure = error
    yield Chunk(chunk.stated, dated(submissions), chunk.bad)
    if failure:
        raise failure


def _lines(path: Path, advance: Callable[[int], None]) -> Iterator[tuple[int, bytes]]:
    number = expanded = reported = 0
    try:
        with path.open("rb") as file, _unpacked(path, file) as stream:
            size = path.stat().st_size
            while line := stream.readline(LONGEST_LINE + 1):
                number += 1
                # A blank line costs as much time as a short record, so it counts as one.
                expanded += max(len(line), 64)
                if len(line) > LONGEST_LINE:
                    raise InputError(
                        f"{path}, line {number}: over 1 MB. It should hold one paper a line."
                    )
                if stream is not file and expanded > size * MOST_EXPANSION + _EXPANSION_ALLOWANCE:
                    raise InputError(f"{path} unpacks to over {MOST_EXPANSION} times its size.")
                if number % _CHUNK_LINES == 0 and size:
                    advance(file.tell() - reported)
                    reported = file.tell()
                if line := line.removeprefix(BOM_UTF8).strip():
                    yield number, line
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        where = f" after line {number}" if number else ""
        raise InputError(f"Cannot read {path}{where}: {cause}.") from None


@contextmanager
def _unpacked(path: Path, file: BufferedReader) -> Iterator[IO[bytes] | BufferedIOBase]:
    suffix = path.suffix.lower()
    if suffix == ".gz":
        yield gzip.GzipFile(fileobj=file)
    elif suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            names = [
                name
                for name in archive.namelist()
                if name.lower().endswith((".json", ".jsonl")) and not name.startswith("__MACOSX")
            ]
            if len(names) != 1:
                raise InputError(f"{path} should hold one .json or .jsonl file, not {len(names)}.")
            with archive.open(names[0]) as member:
                yield BufferedReader(member, 2**16)  # type: ignore[type-var]
    else:
        yield file


def _record(line: bytes) -> Paper | Submission:
    try:
        parsed = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise ValueError(f"not JSON in UTF-8 ({error.msg})") from None
    if not isinstance(parsed, dict):
        raise ValueError("not a JSON object; the file should hold one paper a line")
    fields = {key.strip().lower(): value for key, value in parsed.items()}
    if fields.get("versions") and not fields.get("date"):
        submitted = submission_time(_first_version(fields["versions"]))
        return Submission(_paper(fields, submitted.date()), submitted)
    return _paper(fields, unambiguous_date(_text(fields, "date", required=True)))


def _paper(fields: dict[str, Any], day: date) -> Paper:
    comments = _text(fields, "comments")
    return make_paper(
        _text(fields, "id", required=True),
        day,
        _text(fields, "title", required=True),
        _text(fields, "abstract"),
        _parsed_authors(fields.get("authors_parsed")) or _texts(fields, "authors", split_byline),
        _texts(fields, "categories", lambda text: re.split("[,;]", text)),
        comments,
        says_withdrawn(comments),
    )


def _text(fields: dict[str, Any], key: str, required: bool = False) -> str:
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f"the {key} should be text, in quotes")
    if required and not value:
        raise ValueError(f"the {key} is missing")
    return value or ""


def _texts(
    fields: dict[str, Any], key: str, split: Callable[[str], Sequence[str]]
) -> Sequence[str]:
    value = fields.get(key) or []
    if isinstance(value, str):
        return split(value)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"the {key} should be a list of texts")
    return value


def _parsed_authors(names: Any) -> list[str]:
    """Kaggle gives last name, first names, suffix, and then any affiliations."""
    try:
        return [" ".join([*name[1:2], name[0], *name[2:3]]) for name in names or ()]
    except (TypeError, LookupError):
        raise ValueError("authors_parsed should be a list of [last, first, suffix]") from None


def _first_version(versions: Any) -> str:
    try:
        return str(versions[0]["created"])
    except (TypeError, LookupError):
        raise ValueError("the first of the versions has no `created` date") from None
