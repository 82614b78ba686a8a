"""Store papers from files. This never causes a post."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from brundage.context import Context
from brundage.errors import InputError
from brundage.papers.files import read_and_report
from brundage.store.papers import Saved, save_papers
from brundage.trends.term_counts import refresh_term_counts

log = logging.getLogger(__name__)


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
    for chunk in read_and_report(path, "Importing"):
        report.bad_records += len(chunk.bad)
        with context.db.write() as tx:
            report.saved += save_papers(tx, chunk.stated)
            report.saved += save_papers(tx, chunk.estimated, days_are_estimates=True)
