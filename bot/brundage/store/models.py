"""Versions of models, and which of each is in use."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import and_, delete, func, insert, select

from brundage.store.database import Transaction, lock_until_commit, put
from brundage.store.tables.models import active_models, model_versions


@dataclass(frozen=True)
class StoredVersion:
    name: str
    version: int
    active: bool
    card: dict[str, Any]


def add_version(tx: Transaction, name: str, card: dict[str, Any], file: bytes) -> int:
    lock_until_commit(tx, "models")
    latest = select(func.max(model_versions.c.version)).where(model_versions.c.name == name)
    version = (tx.scalar(latest) or 0) + 1
    tx.execute(insert(model_versions).values(name=name, version=version, card=card, file=file))
    return version


def use_version(tx: Transaction, name: str, version: int | None) -> None:
    """None puts no stored version in use, which leaves the shipped model of that name."""
    lock_until_commit(tx, "models")
    if version is None:
        tx.execute(delete(active_models).where(active_models.c.name == name))
    else:
        put(tx, active_models, name=name, version=version)


def active_version(tx: Transaction, name: str) -> int | None:
    query = select(active_models.c.version).where(active_models.c.name == name)
    version: int | None = tx.scalar(query)
    return version


def versions(tx: Transaction, name: str | None = None) -> list[StoredVersion]:
    """Of one model or of all, oldest first."""
    stored = model_versions.c
    query = (
        select(stored.name, stored.version, active_models.c.name.is_not(None), stored.card)
        .select_from(model_versions.outerjoin(active_models))
        .order_by(stored.name, stored.version)
    )
    rows = tx.execute(query if name is None else query.where(stored.name == name))
    return [StoredVersion(row[0], row[1], bool(row[2]), row[3]) for row in rows]


def model_file(tx: Transaction, name: str, version: int) -> bytes | None:
    stored = model_versions.c
    query = select(stored.file).where(stored.name == name, stored.version == version)
    file: bytes | None = tx.scalar(query)
    return file


def drop_old_versions(tx: Transaction, name: str, keep: int) -> None:
    """Keep the newest few, and the one in use however old it is."""
    old = [found.version for found in versions(tx, name)[:-keep] if not found.active]
    stored = model_versions.c
    tx.execute(delete(model_versions).where(and_(stored.name == name, stored.version.in_(old))))
