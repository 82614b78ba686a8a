"""Progress of long work: a bar on a terminal, an occasional log line elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress(work: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number of further steps done."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(work), total=total)
            yield lambda steps: bar.advance(task, steps)
        return

    done, last_line = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("%s: %s", work, f"{done / total:.0%}" if total else f"{done:,} done")

    yield advance
