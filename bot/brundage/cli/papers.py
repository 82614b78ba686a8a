"""`import` and `backfill`."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from brundage.cli.invocation import day_option, invocation
from brundage.errors import InputError
from brundage.text.cleaning import counted

if TYPE_CHECKING:
    from brundage.store.papers import Saved

app = typer.Typer()


@app.command("import", epilog="Example: brundage import arxiv-snapshot.zip")
def import_files(
    ctx: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(help="JSON Lines or Kaggle's arXiv snapshot: plain, .gz or .zip."),
    ],
) -> None:
    """Store papers from files, without posting."""
    from brundage.workflows.import_papers import import_papers

    with invocation(ctx).open() as context:
        report = import_papers(context, files)
    _print_saved(report.saved)
    if report.bad_records:
        raise InputError(
            f"Skipped {counted(report.bad_records, 'bad record')}. Mend the file and import it "
            "again; what is stored already does no harm."
        )
    if report.bad_files:
        raise typer.Exit(InputError.exit_status)


@app.command(epilog="Example: brundage backfill --since 2026-09-01")
def backfill(
    ctx: typer.Context,
    since: Annotated[date, day_option("--since", "The first day to fetch.")],
) -> None:
    """Store papers from arXiv, without posting. It resumes where it was stopped."""
    from brundage.workflows.backfill import backfill

    with invocation(ctx).open() as context:
        _print_saved(backfill(context, since))


def _print_saved(saved: "Saved") -> None:
    print(
        f"Papers: {saved.added:,} added, {saved.updated:,} updated, "
        f"{saved.unchanged:,} already stored."
    )
