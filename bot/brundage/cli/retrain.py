"""`retrain`."""

from typing import Annotated

import typer

from brundage.cli.invocation import invocation

app = typer.Typer()


@app.command(epilog="Example: brundage retrain daily-papers --dry-run")
def retrain(
    ctx: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[NAME]",
            help="A model, even one that was rolled back. Unless given, those that feeds use.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Train and compare, but store nothing.")
    ] = False,
) -> None:
    """Learn from new picks now, and use the new model if it is at least as good as the old."""
    from brundage.models.retrain import raise_failures, retrain_now

    with invocation(ctx).open() as context:
        turns = retrain_now(context, name, dry_run=dry_run)
    if not turns:
        print("No feed's curator has picks here. Get some with `brundage picks sync` or `add`.")
    for turn in turns:
        if not turn.failed:
            print(turn)
    raise_failures(turns)
