"""`serve` and `health`."""

from typing import Annotated

import typer

from brundage.cli.invocation import invocation

app = typer.Typer()


@app.command(epilog="Example: brundage serve")
def serve(
    ctx: typer.Context,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="The address to listen on, instead of service.host."),
    ] = None,
    ephemeral_disk: Annotated[
        bool,
        typer.Option(
            "--ephemeral-disk",
            help="The host wipes its disk, so refuse to post from SQLite. Assumed if DYNO is set.",
        ),
    ] = False,
) -> None:
    """Run every job on schedule, and serve the site, /healthz and /metrics."""
    import os

    from brundage.service.stopping import signals_held

    with signals_held():
        from brundage.service.run import require_lasting_database, run_service

        this = invocation(ctx)
        if ephemeral_disk or os.environ.get("DYNO"):
            require_lasting_database(this.settings)
        run_service(this.settings, this.clock, host or this.settings.service.host)


@app.command(epilog="Example: brundage health")
def health(ctx: typer.Context) -> None:
    """Print the running service's /healthz, and fail if a restart is called for.

    An outage of arXiv or of a network is no such failure.
    """
    from brundage.service.probe import probe

    working, answer = probe(invocation(ctx).settings.service)
    print(answer)
    raise typer.Exit(0 if working else 1)
