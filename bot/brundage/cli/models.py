"""`models` and `evaluate`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import FeedOption, JsonFlag, day_option, invocation, print_json
from brundage.errors import InputError

app = typer.Typer()
models = typer.Typer(epilog="Example: brundage models rollback alice")
app.add_typer(models, name="models")

Model = Annotated[str, typer.Argument(metavar="NAME", help="The model.")]
VersionOption = Annotated[
    str | None,
    typer.Option("--version", metavar="V", help="A number, or shipped. Otherwise the one in use."),
]
_CHART_KINDS = (".png", ".svg", ".pdf")


@models.callback(invoke_without_command=True)
def _models(ctx: typer.Context) -> None:
    """List, switch, roll back, export and import versions of models."""
    if ctx.invoked_subcommand is None:
        list_(ctx)


@models.command("list", epilog="Example: brundage models list")
def list_(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only this model.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List every version, and which are in use.

    Validation is the average precision on the last days of each version's own training data.
    """
    from brundage.cli.output.versions import as_fields, listing
    from brundage.models.versions import list_versions

    with invocation(ctx).open(as_json) as context:
        versions = list_versions(context, name)
    if as_json:
        for version in versions:
            print_json(as_fields(version))
    else:
        print(listing(versions))


@models.command(epilog="Example: brundage models show daily-papers")
def show(
    ctx: typer.Context, name: Model, version: VersionOption = None, as_json: JsonFlag = False
) -> None:
    """Show a model's card: its data, dates, settings and figures."""
    from brundage.cli.output.versions import as_fields, card_text
    from brundage.models.versions import find_version

    with invocation(ctx).open(as_json) as context:
        found = find_version(context, name, version)
    if as_json:
        print_json(as_fields(found))
    else:
        print(card_text(found))


@models.command(epilog="Example: brundage models switch daily-papers shipped")
def switch(
    ctx: typer.Context,
    name: Model,
    version: Annotated[str, typer.Argument(metavar="VERSION", help="A number, or shipped.")],
) -> None:
    """Put another version of a model in use."""
    from brundage.cli.output.versions import now_in_use
    from brundage.models.versions import switch

    with invocation(ctx).open() as context:
        print(now_in_use(switch(context, name, version)))


@models.command(epilog="Example: brundage models rollback alice")
def rollback(ctx: typer.Context, name: Model) -> None:
    """Go back to the version before the one in use.

    Before the first version of a shipped model's name comes the shipped model itself.
    """
    from brundage.cli.output.versions import now_in_use
    from brundage.models.versions import roll_back

    with invocation(ctx).open() as context:
        print(now_in_use(roll_back(context, name)))


@models.command(epilog="Example: brundage models export alice alice.model")
def export(
    ctx: typer.Context,
    name: Model,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="[FILE]",
            show_default=False,
            help="The file to write. In a folder, or here if left out, it gets the model's name.",
        ),
    ] = Path(),
    version: VersionOption = None,
) -> None:
    """Write a model to a file that another bot can import."""
    from brundage.models.versions import export_version

    with invocation(ctx).open() as context:
        exported, path = export_version(context, name, version, file)
    print(f"Wrote {exported} to {path}.")


@models.command("import", epilog="Example: brundage models import alice alice.model")
def import_(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The name to store it under.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `export` wrote.")],
    use: Annotated[bool, typer.Option(help="Put it in use at once.")] = True,
) -> None:
    """Store a model file as a new version. A damaged or foreign file is refused."""
    from brundage.cli.output.versions import now_in_use
    from brundage.models.versions import import_version

    with invocation(ctx).open() as context:
        version = import_version(context, name, file, use=use)
    unused = f"Stored {version}. `brundage models switch {name} {version.label}` puts it in use."
    print(now_in_use(version) if use else unused)


@app.command(epilog="Example: brundage evaluate alice --chart alice.png")
def evaluate(
    ctx: typer.Context,
    name: Model,
    chart: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw precision against recall, as PNG, SVG or PDF."),
    ] = None,
    since: Annotated[date | None, day_option("--since", "Measure from this day on.")] = None,
    version: VersionOption = None,
    curator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose picks to find, if not the model's.")
    ] = None,
    feed: FeedOption = None,
    baseline: Annotated[
        bool, typer.Option(help="Fit the 2017 logistic recipe too, which is the slow part.")
    ] = True,
    without_authors: Annotated[
        bool, typer.Option("--without-authors", help="Also measure a fit that reads no names.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure how well a model finds its curator's picks on days that it has never seen.

    If it has seen them all, its recipe is refitted on the earlier days and measured on the last.
    """
    if chart and (chart.suffix.lower() not in _CHART_KINDS or not chart.parent.is_dir()):
        raise InputError(f"Cannot draw {chart}. Name a .png, .svg or .pdf in a folder that exists.")
    from brundage.cli.output.evaluate import as_fields, describe
    from brundage.tuning.evaluate import Request, evaluate

    request = Request(name, version, curator, feed, since, baseline, without_authors)
    with invocation(ctx).open(as_json) as context:
        found = evaluate(context, request)
    if as_json:
        print_json(as_fields(found))
    else:
        print(describe(found))
    if chart:
        from brundage.cli.output.evaluate_chart import draw_chart

        chart.write_bytes(draw_chart(found, chart.suffix.lower()[1:]))
    hint = f"The chart is in {chart}." if chart else "--chart FILE draws precision against recall."
    print(f"\n{hint}", file=context.console)
