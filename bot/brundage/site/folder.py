"""Keeping a folder in step with the site, without harm to anything else in it.

The second line of each file is a stamp: a digest of its path, then one of what it was made from.
The first part says that the file is ours (a copy under another name is not), the second whether
it is up to date. No list is kept beside the files, so no crash can leave one that is wrong.
"""

import hashlib
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from brundage.errors import BrundageError, InputError
from brundage.site.addresses import SUBFOLDERS
from brundage.text.cleaning import counted

_COMMENTS = {
    **dict.fromkeys((".html", ".xml", ".svg"), "<!-- {} -->"),
    **dict.fromkeys((".css", ".js"), "/* {} */"),
}
_SUFFIXES = tuple(_COMMENTS)
_STAMP = re.compile(rb"brundage site ([0-9a-f]{16}) ([0-9a-f]{16})")
_HEAD_BYTES = 256
_LOCK = ".brundage-lock"
_UNFINISHED = ".brundage-unfinished"
_WAIT_SECONDS = 60


@dataclass(frozen=True)
class File:
    """`render` is called only if the folder has no file at `path` with this `fingerprint`."""

    path: str
    fingerprint: str
    render: Callable[[], str]


@dataclass(frozen=True)
class Changes:
    written: int
    unchanged: int
    removed: int

    def __str__(self) -> str:
        written = counted(self.written, "file")
        return f"{written} written, {self.unchanged:,} unchanged, {self.removed:,} removed"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Create the folder and wait for any other process that is writing the site there."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the site.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / _LOCK, timeout=_WAIT_SECONDS):
            yield
    except Timeout:
        raise BrundageError(f"Another process is writing to {folder}. Try again later.") from None


def update_folder(folder: Path, files: Sequence[File]) -> Changes:
    """Files are written in the order given, so put a page before those that link to it."""
    present = dict(_own_files(folder))
    _refuse_to_overwrite(folder, (file.path for file in files if file.path not in present))
    # Removal goes first: what is no longer public must go even if the disk is full.
    obsolete = present.keys() - {file.path for file in files}
    for path in obsolete:
        (folder / path).unlink()
        with suppress(OSError):  # The folder holds other files.
            for parent in Path(path).parents[:-1]:
                (folder / parent).rmdir()
    outdated = [file for file in files if present.get(file.path) != file.fingerprint]
    for file in outdated:
        _write(folder, file)
    return Changes(len(outdated), len(files) - len(outdated), len(obsolete))


def _own_files(folder: Path, within: str = "") -> Iterator[tuple[str, str]]:
    """The path and fingerprint of each file that bears the stamp of its own path."""
    with suppress(PermissionError), os.scandir(folder / within) as found:
        for entry in found:
            path = within + entry.name
            if entry.is_dir(follow_symlinks=False) and (within or path in SUBFOLDERS):
                yield from _own_files(folder, f"{path}/")
            elif entry.is_file(follow_symlinks=False) and path.endswith(_SUFFIXES):
                stamp = _STAMP.search(_head(entry.path))
                if stamp and stamp[1].decode() == _path_digest(path):
                    yield path, stamp[2].decode()


def _head(path: str) -> bytes:
    with suppress(PermissionError), io.FileIO(path) as stream:
        return stream.read(_HEAD_BYTES)
    return b""


def _refuse_to_overwrite(folder: Path, paths: Iterable[str]) -> None:
    for path in paths:
        # The scan skips linked folders, so a page written into one could never be removed.
        links = (folder / up for up in Path(path).parents[:-1] if (folder / up).is_symlink())
        file = next(links, folder / path)
        # An empty file holds nothing to lose, and a power cut can leave one of ours so.
        if file.is_symlink() or (file.exists() and (file.is_dir() or file.stat().st_size)):
            raise InputError(
                f"{file} was not written by `brundage site`, so nothing was changed. "
                "Move it away, or name another folder."
            )


def _write(folder: Path, file: File) -> None:
    target, unfinished = folder / file.path, folder / _UNFINISHED
    first_line, _, rest = file.render().partition("\n")
    stamp = f"brundage site {_path_digest(file.path)} {file.fingerprint}"
    text = f"{first_line}\n{_COMMENTS[target.suffix].format(stamp)}\n{rest}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished.unlink(missing_ok=True)  # A link of that name must not be written through.
        unfinished.write_bytes(text.encode())
        unfinished.replace(target)
    except OSError as error:
        raise BrundageError(f"Cannot write {target}: {error.strerror}.") from None
    finally:
        unfinished.unlink(missing_ok=True)


def _path_digest(path: str) -> str:
    return digest(path.encode(errors="surrogateescape"))
