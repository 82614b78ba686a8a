"""`weekly`."""

import logging
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import JsonFlag, day_option, invocation, print_json
from brundage.domain import Buzzword, WeeklyEdition
from brundage.errors import InputError

log = logging.getLogger(__name__)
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
    feed: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this feed, and only one week.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Post a week's buzzwords, once: what is new, still climbing or has cooled."""
    from brundage.workflows.weekly import buzzwords_of, chart_of, preview_weekly, run_weekly

    if chart and (chart.suffix.lower() != ".png" or not chart.parent.is_dir()):
        raise InputError(f"--chart {chart}: name a .png file in a folder that exists.")
    with invocation(ctx).open(as_json) as context:
        editions, problems = (
            (buzzwords_of(context, day, feed), []) if dry_run else run_weekly(context, day, feed)
        )
        if dry_run and not as_json:
            for edition in editions:
                preview_weekly(context, edition)
    if chart and (image := next(filter(None, map(chart_of, editions)), None)):
        chart.write_bytes(image.png)
    for edition in editions if as_json else ():
        for buzzword in edition.buzzwords:
            print_json(_as_object(buzzword, edition))
    for problem in problems:
        log.error("%s", problem)
    if problems:
        raise typer.Exit(1)


def _as_object(buzzword: Buzzword, edition: WeeklyEdition) -> dict[str, object]:
    return {field.name: getattr(buzzword, field.name) for field in fields(buzzword)} | {
        "examples": [paper.id for paper in buzzword.examples],
        "week": edition.day,
        "feed": edition.feed,
        "papers_read": edition.papers_read,
        "categories": edition.categories or edition.main_categories,
        "usual_since": edition.usual_since,
    }
