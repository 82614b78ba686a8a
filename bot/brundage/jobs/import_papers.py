"""Store papers from files. This never causes a post."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brundage.errors import InputError
from brundage.jobs.context import Context
from brundage.jobs.term_counts import refresh_term_counts
from brundage.progress import progress
from brundage.sources.paper_files import read_chunks
from brundage.store.papers import Saved, save_papers

log = logging.getLogger(__name__)

_MOST_LINES_REPORTED = 100


@dataclass
class ImportReport:
    saved: Saved = field(default_factory=Saved)
    bad_records: int = 0
    bad_files: int = 0


def import_papers(context: Context, paths: Sequence[Path]) -> ImportReport:
    """A bad record or file is reported, and everything else is stored."""
    report = ImportReport()
    for path in paths:
        try:
            _import_file(context, path, report)
        except InputError as error:
            log.error("%s", error)
            report.bad_files += 1
    refresh_term_counts(context)
    return report


def _import_file(context: Context, path: Path, report: ImportReport) -> None:
    size = path.stat().st_size if path.is_file() else None
    if size == 0:
        log.warning("%s is empty.", path)
    with progress(f"Importing {path.name}", size) as advance:
        for chunk in read_chunks(path, advance):
            for bad in chunk.bad[: max(_MOST_LINES_REPORTED - report.bad_records, 0)]:
                log.error("%s, line %d: %s.", path, bad.line, bad.problem)
            report.bad_records += len(chunk.bad)
            with context.db.write() as tx:
                report.saved += save_papers(tx, chunk.stated)
                report.saved += save_papers(tx, chunk.estimated, days_are_estimates=True)
