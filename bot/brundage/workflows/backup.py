"""Saving everything to one file, and restoring it."""

import logging
from contextlib import closing
from pathlib import Path

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.context import Context, open_context
from brundage.errors import InputError
from brundage.progress import progress
from brundage.store.backup import (
    filled_tables,
    load_backup,
    missing_from_database,
    require_empty,
    require_known_schema,
    write_backup,
)
from brundage.store.backup_file import Manifest, is_backup, reading_backup
from brundage.store.channels import mark_restored
from brundage.store.database import Database
from brundage.store.journal import without_wal
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

_HEADLINE_TABLES = {"papers": "paper", "picks": "pick", "editions": "edition"}


def back_up(context: Context, target: str) -> str:
    now, path = context.clock.now(), Path(target)
    if target.endswith("/") or path.is_dir():
        path /= f"brundage-{now:%Y%m%d-%H%M%S}.zip"
    if path.exists():
        _require_replaceable(context.db, path)
    with progress("Saving rows") as advance:
        manifest = write_backup(context.db, path, now, advance)
    with context.db.read() as tx:
        is_empty = not filled_tables(tx)
    if is_empty:
        # Cron starts in another folder than the bot's, and finds a new database there.
        log.warning(
            "The database %s is empty. If the bot has run, give its --config, or start in its "
            "folder.",
            context.db.name,
        )
    return f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB): {_headline(manifest)}."


def restore_backup(settings: Settings, clock: Clock, path: Path) -> str:
    """All of it is restored, or nothing is."""
    with reading_backup(path) as backup:
        require_known_schema(backup)
        # Before any migration, so that a database that is refused is also untouched.
        with closing(Database(settings.database.url)) as db, db.read() as tx:
            require_empty(db, tx)
        manifest = backup.manifest
        with (
            open_context(settings, clock) as context,
            progress("Restoring rows", manifest.rows) as advance,
            without_wal(context.db),
            context.db.write() as tx,
        ):
            load_backup(context.db, tx, backup, advance)
            mark_restored(tx, clock.now())
    if settings.service.url:
        log.info(
            "Thumbs and reading links in earlier messages no longer work. The next message has "
            "new ones, and `brundage read` prints one."
        )
    return (
        f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC into {context.db.name}: "
        f"{_headline(manifest)}."
    )


def _require_replaceable(db: Database, path: Path) -> None:
    """A database that was lost, and has started afresh, must not cost its backup too."""
    if not is_backup(path):
        if not path.is_file() or path.stat().st_size:
            raise InputError(f"{path} is not a backup, and was left as it is. Name another file.")
        return
    with db.read() as tx:
        try:
            with reading_backup(path) as older:
                missing = missing_from_database(tx, older)
        except InputError as error:
            raise InputError(f"{error} Move it away, or name another file.") from None
    if missing:
        raise InputError(
            f"The database {db.name} {missing}, so the backup {path} was left as it is. Check "
            "--config, or use `brundage restore`. If all is as it should be, name another file."
        )


def _headline(manifest: Manifest) -> str:
    counts = (
        counted(manifest.tables[name].rows, noun)
        for name, noun in _HEADLINE_TABLES.items()
        if name in manifest.tables
    )
    return ", ".join((*counts, f"{counted(manifest.rows, 'row')} in all"))
