"""A SQLite database as bytes."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from brundage.errors import InputError
from brundage.store.drafts import drafting


def snapshot_of(file: Path) -> bytes:
    """All of it, logins included, as it stood at one moment."""
    with TemporaryDirectory() as folder, closing(sqlite3.connect(file)) as db:
        copy = Path(folder, "copy")
        db.execute("VACUUM INTO ?", [str(copy)])
        return copy.read_bytes()


def write_snapshot(file: Path, snapshot: bytes) -> None:
    if file.exists():
        raise InputError(f"The database {file} exists, and was left as it is. Move it away.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with drafting(file) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(snapshot)
