"""From a path to its references: a file in any format, or a service's archive."""

import gzip
import io
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, cast

from brundage.domain import Reference
from brundage.errors import InputError
from brundage.picks.reading_lists.document import (
    MEGABYTE,
    MOST_BYTES,
    MOST_BYTES_OF_ARCHIVE,
    Document,
    refuse_if_larger,
    refuse_if_too_many,
)
from brundage.picks.reading_lists.formats import all_formats, format_of

MOST_BYTES_UNPACKED = 1024 * MEGABYTE
# Real exports shrink some twenty times.
MOST_COMPRESSION = 200
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_MOST_CONTROLS = 8
_NOT_TEXT = re.compile("[\x01-\x08\x0e-\x19]")


@dataclass
class ReadingList:
    references: list[Reference] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_list(path: Path, day_first: bool | None = None) -> ReadingList:
    """`-` is standard input."""
    found = ReadingList()
    try:
        with ExitStack() as opened:
            documents = _documents(path, opened)
            for document in documents:
                document.day_first, document.archive = day_first, documents
                for reference in _references(document):
                    found.references.append(reference)
                    refuse_if_too_many(str(path), len(found.references))
        found.problems = [problem for document in documents for problem in document.problems]
        found.warnings = [warning for document in documents for warning in document.warnings]
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is not a whole zip or tar.gz archive: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    return found


def _references(document: Document) -> Iterator[Reference]:
    if (
        document.opening.startswith("%PDF")
        or len(_NOT_TEXT.findall(document.opening)) > _MOST_CONTROLS
    ):
        raise InputError(
            f"{document.name} is not a text file. Export the list as CSV, BibTeX, RIS or CSL-JSON."
        )
    return format_of(document).read(document)


def _documents(path: Path, opened: ExitStack) -> list[Document]:
    if path.is_dir():
        return _within_limits(path, _folder_members(path), MOST_BYTES_OF_ARCHIVE)
    if not path.is_file():
        return [_piped(path)]
    size = path.stat().st_size
    with path.open("rb") as file:
        magic = file.read(4)
    limit = min(MOST_BYTES_UNPACKED, max(size * MOST_COMPRESSION, 16 * MEGABYTE))
    if magic.startswith(_ZIP):
        return _within_limits(path, _zip_members(path, opened), limit)
    if magic.startswith(_GZIP):
        return _within_limits(path, _tar_members(path, opened, limit), limit)
    refuse_if_larger(str(path), size, MOST_BYTES_OF_ARCHIVE)
    return [Document(str(path), size, partial(_open, path))]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _piped(path: Path) -> Document:
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe:
        data = pipe.read(MOST_BYTES + 1)
    refuse_if_larger("The input", len(data), MOST_BYTES)
    return Document("the input", len(data), partial(io.BytesIO, data))


def _within_limits(path: Path, members: Iterator[Document], limit: int) -> list[Document]:
    """Sizes are taken from the archive's headers, past which its reader unpacks nothing."""
    documents = list(members)
    refuse_if_larger(f"Unpacked, {path}", sum(document.size for document in documents), limit)
    if not documents:
        raise InputError(
            f"{path} holds no X, Mastodon or Evernote export. Name the list's own file; "
            "save a workbook as CSV and a document as text."
        )
    return documents


def _wanted_members() -> re.Pattern[str]:
    patterns = [f.ARCHIVE_MEMBERS.pattern for f in all_formats().values() if f.ARCHIVE_MEMBERS]
    return re.compile(rf"(?:^|/)(?!\._)(?:{'|'.join(patterns)})$")


def _folder_members(path: Path) -> Iterator[Document]:
    wanted = _wanted_members()
    for file in sorted(path.rglob("*")):
        if wanted.search(file.as_posix()) and file.is_file():
            yield Document(str(file), file.stat().st_size, partial(_open, file))


def _zip_members(path: Path, opened: ExitStack) -> Iterator[Document]:
    wanted = _wanted_members()
    archive = opened.enter_context(zipfile.ZipFile(path))
    for member in archive.infolist():
        if wanted.search(member.filename):
            name = f"{path}/{member.filename}"
            yield Document(name, member.file_size, partial(_unzip, archive, member))


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Only these two methods unpack a bounded amount at a time.
    usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & 1 or not usual:
        raise InputError(f"{archive.filename} has a password or unusual compression. Unpack it.")
    return archive.open(member)


def _tar_members(path: Path, opened: ExitStack, limit: int) -> Iterator[Document]:
    # A tar has no index, so all of it counts towards the limit, wanted or not.
    with gzip.open(path) as unpacked:
        while unpacked.read(MEGABYTE):
            refuse_if_larger(f"Unpacked, {path}", unpacked.tell(), limit)
    wanted = _wanted_members()
    archive = opened.enter_context(tarfile.TarFile.open(path, "r:gz"))
    for member in archive:
        if member.isfile() and wanted.search(member.name):
            yield Document(f"{path}/{member.name}", member.size, partial(_untar, archive, member))


def _untar(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(member))
