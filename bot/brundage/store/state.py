"""Small values that jobs keep between runs, and how each job's last run went."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select

from brundage.logs import redact
from brundage.store.database import Transaction, put
from brundage.store.tables.state import last_runs, state
from brundage.text.cleaning import one_line


@dataclass(frozen=True)
class Run:
    job: str
    at: datetime
    outcome: str
    detail: str
    succeeded_at: datetime | None

    @property
    def succeeded(self) -> bool:
        return self.succeeded_at == self.at


def recall(tx: Transaction, key: str) -> Any:
    """The JSON value kept under `key`, or None."""
    return tx.scalar(select(state.c.value).where(state.c.key == key))


def remember(tx: Transaction, key: str, value: Any) -> None:
    """Backups hold these values, so none may be a credential."""
    put(tx, state, key=key, value=value)


def forget(tx: Transaction, key: str) -> None:
    tx.execute(delete(state).where(state.c.key == key))


def record_run(
    tx: Transaction, job: str, at: datetime, outcome: str, detail: str, *, succeeded: bool
) -> None:
    success = {"succeeded_at": at} if succeeded else {}
    put(tx, last_runs, job=job, at=at, outcome=outcome, detail=redact(one_line(detail)), **success)


def runs(tx: Transaction) -> dict[str, Run]:
    return {row.job: Run(*row) for row in tx.execute(select(last_runs))}
