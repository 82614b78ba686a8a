"""`demo`."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import typer

from brundage.cli.invocation import invocation
from brundage.logs import configure_logs

app = typer.Typer()


@app.command(epilog="Example: brundage demo --site demo-site")
def demo(
    ctx: typer.Context,
    site: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write the site. Otherwise a temporary folder."),
    ] = None,
) -> None:
    """See a day and a week on invented papers, offline."""
    from brundage.workflows.demo.run import run_demo

    configure_logs("warning")
    print("A demo: every paper below is invented. The model and the code are the real ones.")
    folder = (site or Path(mkdtemp(prefix="brundage-site-"))).absolute()
    run_demo(invocation(ctx).clock, folder)
    print(f"\nThe demo's site is at {(folder / 'index.html').as_uri()}")
    print("Next, `brundage daily` (or `make run`) does the same with today's real papers.")
