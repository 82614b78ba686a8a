"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.invocation import invocation

app = typer.Typer()


@app.command(epilog="Example: brundage backup backups/monday.zip")
def backup(
    ctx: typer.Context,
    file: Annotated[
        str,  # A Path would lose the slash that marks a folder.
        typer.Argument(
            metavar="[FILE]",
            show_default=False,
            help="The file to write. In a folder, or here if left out, it is named after the time.",
        ),
    ] = ".",
) -> None:
    """Save papers, picks, models and posting history, but no credentials, in one file.

    The service may keep running.
    """
    from brundage.workflows.backup import back_up

    with invocation(ctx).open() as context:
        print(back_up(context, file))


@app.command(
    epilog="Example: DATABASE_URL=postgres://bot@localhost/bot brundage restore monday.zip"
)
def restore(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
) -> None:
    """Verify a backup and load it into an empty database, SQLite or Postgres."""
    from brundage.workflows.backup import restore_backup

    this = invocation(ctx)
    print(restore_backup(this.settings, this.clock, file))
