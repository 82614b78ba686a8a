"""`tune` and `explain`."""

from datetime import date
from typing import Annotated

import typer

from brundage.cli.invocation import FeedOption, JsonFlag, day_option, invocation, print_json
from brundage.errors import InputError

app = typer.Typer()

ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Suppose that the feed had this model.")
]


@app.command(epilog="Example: brundage tune --papers-a-day 6")
def tune(
    ctx: typer.Context,
    papers_a_day: Annotated[
        float | None, typer.Option(metavar="N", help="Find the settings that post about this many.")
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(
            metavar="P", help="Find the settings at which the curator picks this share, as in 0.7."
        ),
    ] = None,
    feed: FeedOption = None,
    model: ModelOption = None,
    days: Annotated[
        int, typer.Option(metavar="N", min=1, max=400, help="How many stored days to replay.")
    ] = 20,
    until: Annotated[date | None, day_option("--until", "The last day to replay.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what each threshold would have posted on the latest stored days."""
    if papers_a_day is not None and precision is not None:
        raise InputError("Give either --papers-a-day or --precision: each decides the other.")
    if papers_a_day is not None and not 0 < papers_a_day <= 100:
        raise InputError("--papers-a-day must be above 0, and at most 100.")
    if precision is not None and not 0 < precision <= 1:
        raise InputError("--precision is a share above 0 and at most 1, such as 0.7.")
    from brundage.cli.output.tune import as_objects, describe
    from brundage.tuning.tune import Request, tune

    with invocation(ctx).open(as_json) as context:
        tuning = tune(context, Request(days, feed, model, until, papers_a_day, precision))
    if as_json:
        for fields in as_objects(tuning):
            print_json(fields)
    else:
        print(describe(tuning))


@app.command(epilog="Example: brundage explain 2604.01234")
def explain(
    ctx: typer.Context,
    paper: Annotated[str, typer.Argument(metavar="ID", help="A stored paper's id, or its link.")],
    feed: Annotated[str | None, typer.Option(metavar="NAME", help="Only this feed.")] = None,
    model: ModelOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say why a paper was or was not posted: its score, what moved that, and the rule."""
    from brundage.cli.output.explain import as_fields, describe
    from brundage.tuning.explain import explain

    with invocation(ctx).open(as_json) as context:
        found, findings = explain(context, paper, feed, model)
    if as_json:
        for finding in findings:
            print_json(as_fields(finding))
    else:
        print(describe(found, findings))
