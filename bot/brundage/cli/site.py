"""`site`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import invocation

log = logging.getLogger(__name__)
app = typer.Typer()


@app.command(epilog="Example: brundage site public")
def site(
    ctx: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the site.")],
) -> None:
    """Write the static site and its Atom feeds, or bring them up to date."""
    from brundage.jobs.site import public_feeds, write_site

    with invocation(ctx).open() as context:
        changes = write_site(context, folder)
    public = public_feeds(context.settings)
    for name, feed in context.settings.feeds.items():
        if name not in public and feed.on_site is None:
            log.info(
                "The feed %s is left off the site, as it posts to no public network. "
                "To show it, set on_site = true under [feeds.%s].",
                name,
                name,
            )
    print(f"The site is at {folder / 'index.html'}: {changes}.")
