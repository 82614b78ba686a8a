"""`weekly`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import JsonFlag, day_option, invocation, print_json
from brundage.errors import InputError

app = typer.Typer()


@app.command(epilog="Example: brundage weekly --dry-run --date 2026-04-13 --chart week.png")
def weekly(
    ctx: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it and post nothing.")] = False,
    day: Annotated[
        date | None, day_option("--date", "Any day of the week. Otherwise the last complete week.")
    ] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE.png", dir_okay=False, help="Save the chart too.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Post the buzzwords that rose in a week, once."""
    from brundage.workflows.weekly import buzzwords_of, chart_of, run_weekly

    if chart and (chart.suffix.lower() != ".png" or not chart.parent.is_dir()):
        raise InputError(f"--chart {chart}: name a .png file in a folder that exists.")
    with invocation(ctx).open(as_json) as context:
        figures_only = dry_run and as_json
        edition = buzzwords_of(context, day) if figures_only else run_weekly(context, day, dry_run)
    if not edition:
        return
    if chart and (image := chart_of(edition)):
        chart.write_bytes(image.png)
    for rise in edition.buzzwords if as_json else ():
        examples = [paper.id for paper in rise.examples]
        figures = {name: getattr(rise, name) for name in ("count", "usual", "weeks", "strength")}
        print_json(
            {"term": rise.term, **figures, "week": edition.day, "curve": rise.curve}
            | {"examples": examples}
        )
