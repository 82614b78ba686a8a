"""`site`."""

from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import invocation

app = typer.Typer()


@app.command(epilog="Example: brundage site public")
def site(
    ctx: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the site.")],
) -> None:
    """Write the static site and its Atom feeds, or bring them up to date."""
    from brundage.site.build import log_feeds_left_off, write_site

    with invocation(ctx).open() as context:
        changes = write_site(context, folder)
    log_feeds_left_off(context.settings)
    print(f"The site is at {folder / 'index.html'}: {changes}.")
