"""`serve` and `health`."""

import logging
import os
from contextlib import nullcontext
from typing import Annotated

import typer

from brundage.cli.invocation import Invocation, invocation

log = logging.getLogger(__name__)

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
    once: Annotated[
        bool,
        typer.Option(
            "--once", help="Do what is due and exit, with 1 if any work failed or is left."
        ),
    ] = False,
) -> None:
    """Run every job on schedule, and serve the site, /healthz and /metrics."""
    from brundage.service.stopping import signals_held

    with nullcontext() if once else signals_held():
        from brundage.service.hosts import require_lasting_database

        this = invocation(ctx)
        require_lasting_database(this.settings, os.environ, ephemeral_disk)
        if once:
            _serve_once(this)
        else:
            from brundage.service.run import run_service

            run_service(this.settings, this.clock, host or this.settings.service.host)


def _serve_once(this: Invocation) -> None:
    from brundage.service.once import run_once, unfinished_work

    with this.open() as context:
        run = run_once(context)
    for finding in unfinished_work(run.report):
        log.error("%s", finding.message)
    raise typer.Exit(0 if run.succeeded else 1)


@app.command(epilog="Example: brundage health")
def health(ctx: typer.Context) -> None:
    """Print the running service's /healthz, and fail if a restart is called for.

    An outage of arXiv or of a network is no such failure.
    """
    from brundage.service.probe import probe

    working, answer = probe(invocation(ctx).settings.service)
    print(answer)
    raise typer.Exit(0 if working else 1)
