"""Carrying the database from one run to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.context import Context, open_context
from brundage.service.actions.github import RELEASE_NAME, StateRelease
from brundage.service.actions.state_file import StateError, StateKey
from brundage.service.presence import note_service_alive, presence
from brundage.store.backup import filled_tables
from brundage.store.channels import mark_interrupted
from brundage.store.snapshot import snapshot_of, write_snapshot
from brundage.store.state import forget, recall, remember

# Set in a state that was saved just before sending. The save after it clears this.
_SENDING_SINCE = "actions.sending_since"


class NoState(StateError):
    def __init__(self, where: str, remedy: str) -> None:
        super().__init__(
            f"There is no saved state {where}, so nothing was done. If this bot is new, run the "
            f'workflow by hand with "First run" ticked. If it has run before, {remedy}. A first '
            "run would forget the picks made here, and could send the latest edition again."
        )


@contextmanager
def kept_in_postgres(settings: Settings, clock: Clock, first_run: bool) -> Iterator[Context]:
    with open_context(settings, clock) as context:
        with context.db.read() as tx:
            if not (first_run or presence(tx) or filled_tables(tx)):
                raise NoState("in Postgres", "check DATABASE_URL, or restore a backup into it")
        note_service_alive(context)
        yield context


@contextmanager
def kept_in_release(
    settings: Settings,
    clock: Clock,
    first_run: bool,
    file: Path,
    release: StateRelease,
    key: StateKey,
) -> Iterator[Context]:
    """Saved before anything is sent too, so that the next run knows what may have gone out."""
    if saved := release.load():
        write_snapshot(file, key.decrypt(saved))
    elif not first_run:
        remedy = "put back a copy of that release's file, under its own name"
        raise NoState(f"in the draft release {RELEASE_NAME}", remedy)

    with open_context(settings, clock) as context:

        def save_before_sending() -> None:
            with context.db.write() as tx:
                remember(tx, _SENDING_SINCE, clock.now().isoformat())
            release.save(key.encrypt(snapshot_of(file)))

        doubt_unrecorded_posts(context)
        yield replace(context, before_sending=save_before_sending)
        with context.db.write() as tx:
            forget(tx, _SENDING_SINCE)
        release.save(key.encrypt(snapshot_of(file)))


def doubt_unrecorded_posts(context: Context) -> None:
    """If the last run ended while sending, have the accounts read before anything is sent."""
    with context.db.write() as tx:
        if since := recall(tx, _SENDING_SINCE):
            mark_interrupted(tx, datetime.fromisoformat(since))
            forget(tx, _SENDING_SINCE)
