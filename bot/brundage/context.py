"""What every job is given."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TextIO

from brundage.clock import Clock
from brundage.config.settings import Settings
from brundage.store.database import Database
from brundage.store.migrate import open_database


@dataclass(frozen=True)
class Context:
    settings: Settings
    db: Database
    clock: Clock
    console: TextIO  # Where the console channel and previews print their threads.
    # For a database that is only a working copy: a chance to save what is about to go out.
    before_sending: Callable[[], None] = lambda: None


@contextmanager
def open_context(
    settings: Settings, clock: Clock, console: TextIO | None = None
) -> Iterator[Context]:
    with closing(open_database(settings.database.url)) as db:
        yield Context(settings, db, clock, console or sys.stdout)
