"""The backup file: a zip of one JSON Lines member a table, a manifest, and a checksum.

The zip's comment, which is the end of the file, is the SHA-256 of every byte before it.
"""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

import orjson
from pydantic import AwareDatetime, BaseModel, NonNegativeInt

from brundage.errors import BrundageError, InputError
from brundage.store.drafts import drafting

FORMAT = 1
MAX_ROW_BYTES = 512 << 20
# Papers compress to about a third, and at our level of compression nothing gets past this.
MAX_EXPANSION = 250
_MAX_MANIFEST_BYTES = 1 << 20
_MANIFEST = "manifest.json"
_SEAL_PREFIX = b"brundage backup sha256:"
_DIGEST_LENGTH = 64
_BLOCK_BYTES = 1 << 20
_DAMAGE: tuple[type[Exception], ...] = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    OverflowError,
    RuntimeError,
    OSError,
)

Row = Sequence[Any]


class TableContents(BaseModel):
    columns: list[str]
    rows: NonNegativeInt


class Manifest(BaseModel):
    format: int = FORMAT
    revision: str
    made_at: AwareDatetime
    tables: dict[str, TableContents] = {}

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


class BackupWriter:
    def __init__(self, archive: zipfile.ZipFile, manifest: Manifest) -> None:
        self._archive = archive
        self._manifest = manifest

    def add_table(self, name: str, columns: list[str], batches: Iterable[Sequence[Row]]) -> None:
        count = 0
        with self._archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
            for batch in batches:
                lines = (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in batch)
                member.write(b"".join(lines))
                count += len(batch)
        self._manifest.tables[name] = TableContents(columns=columns, rows=count)


class BackupReader:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path = path
        self._archive = archive
        with archive.open(_MANIFEST) as member:
            fields = orjson.loads(member.read(_MAX_MANIFEST_BYTES))
        if fields["format"] > FORMAT:
            raise from_newer_release(path)
        self.manifest = Manifest.model_validate(fields)

    def batches(self, table: str) -> Iterator[list[Row]]:
        """A table's rows, about a megabyte at a time."""
        batch, size, count = [], 0, 0
        with self._archive.open(f"{table}.jsonl") as packed:
            # zipfile's own readline is slow.
            member = io.BufferedReader(cast(io.RawIOBase, packed), _BLOCK_BYTES)
            while line := member.readline(MAX_ROW_BYTES):
                if not line.endswith(b"\n"):
                    raise ValueError(f"a row of {table} is unfinished or too long")
                batch.append(orjson.loads(line))
                size, count = size + len(line), count + 1
                if size >= _BLOCK_BYTES:
                    yield batch
                    batch, size = [], 0
        if count != self.manifest.tables[table].rows:
            raise ValueError(f"{table} has {count:,} rows, which is not what the manifest says")
        if batch:
            yield batch


@contextmanager
def writing_backup(path: Path, manifest: Manifest) -> Iterator[BackupWriter]:
    """The file appears whole, readable by its owner alone, or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafting(path) as draft:
            draft.touch(mode=0o600)
            with draft.open("r+b") as file:
                with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                    yield BackupWriter(archive, manifest)
                    archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
                seal(file)
                os.fsync(file.fileno())
    except OSError as error:
        raise BrundageError(
            f"Cannot write the backup {path}: {error.strerror}. Nothing was changed."
        ) from None


@contextmanager
def reading_backup(path: Path) -> Iterator[BackupReader]:
    """Check every byte against the checksum before anything is read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read the backup {path}: {error.strerror}.") from None
    with file:
        if not file.seekable():
            raise InputError(f"{path} is a pipe. Save the backup as a file, and restore that.")
        _verify(path, file)
        with explaining_damage(path):
            archive = zipfile.ZipFile(file)
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_EXPANSION * path.stat().st_size:
                raise ValueError(f"it unpacks to over {MAX_EXPANSION} times its size")
            # zipfile bounds what it unpacks at a time for this method alone.
            if {member.compress_type for member in archive.infolist()} != {zipfile.ZIP_DEFLATED}:
                raise ValueError("it is compressed in an unknown way")
            reader = BackupReader(path, archive)
        yield reader


@contextmanager
def explaining_damage(path: Path, *also: type[Exception]) -> Iterator[None]:
    """For a file whose checksum holds and whose contents still make no sense."""
    damage = _DAMAGE + also
    try:
        yield
    except damage as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"The backup {path} is damaged ({cause}). Nothing was changed.") from None


def from_newer_release(path: Path) -> InputError:
    return InputError(f"The backup {path} is from a newer release. Upgrade brundage to restore it.")


def seal(file: IO[bytes]) -> None:
    """Give a zip its checksum."""
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = _SEAL_PREFIX + bytes(_DIGEST_LENGTH)
    file.write(_digest(file))
    file.flush()


def is_backup(path: Path) -> bool:
    """Whether the file ends as a backup does. It may still be damaged."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _is_sealed(file)


def _is_sealed(file: IO[bytes]) -> bool:
    file.seek(max(0, file.seek(0, os.SEEK_END) - len(_SEAL_PREFIX) - _DIGEST_LENGTH))
    return file.read(len(_SEAL_PREFIX)) == _SEAL_PREFIX


def _verify(path: Path, file: IO[bytes]) -> None:
    if not _is_sealed(file):
        raise InputError(
            f"{path} is cut off, or was not written by `brundage backup`. Nothing was changed."
        )
    if _digest(file) != file.read():
        raise InputError(
            f"The backup {path} was altered or damaged: its checksum is wrong. Nothing was changed."
        )


def _digest(file: IO[bytes]) -> bytes:
    """Hash the file up to where its checksum starts, and leave the file position there."""
    digest, left = hashlib.sha256(), file.seek(0, os.SEEK_END) - _DIGEST_LENGTH
    file.seek(0)
    while left > 0 and (block := file.read(min(left, _BLOCK_BYTES))):
        digest.update(block)
        left -= len(block)
    return digest.hexdigest().encode()
