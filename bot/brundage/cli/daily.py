"""`daily`."""

import logging
from datetime import date
from typing import Annotated

import typer

from brundage.cli.invocation import JsonFlag, day_option, invocation, print_json
from brundage.domain import Entry, Verdict

log = logging.getLogger(__name__)
app = typer.Typer()


@app.command(epilog="Example: brundage daily --dry-run")
def daily(
    ctx: typer.Context,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the thread, and leave it all to the real run.")
    ] = False,
    no_poll: Annotated[bool, typer.Option("--no-poll", help="Do not ask arXiv first.")] = False,
    day: Annotated[
        date | None, day_option("--date", "Choose from the papers stored under this day.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score with this model, for this run.")
    ] = None,
    feed: Annotated[str | None, typer.Option(metavar="NAME", help="Only this feed.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Poll arXiv, score the new papers and post the best."""
    from brundage.workflows.daily import run_daily

    with invocation(ctx).open(as_json) as context:
        report = run_daily(
            context, polling=not no_poll, day=day, dry_run=dry_run, model=model, feed=feed
        )
    if as_json:
        for edition in report.editions:
            for entry in edition.chosen:
                print_json(_as_fields(edition.feed, entry))
    for failure in report.failures:
        log.error("%s", failure)
    raise typer.Exit(max((failure.exit_status for failure in report.failures), default=0))


def _as_fields(feed: str, entry: Entry) -> dict[str, object]:
    return {
        "feed": feed,
        "id": entry.paper.id,
        "score": entry.score,
        "summary": entry.summary,
        "machine_written": entry.machine_written,
        "missed": entry.verdict is Verdict.MISSED,
    }
