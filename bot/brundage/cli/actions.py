"""`actions`: what the GitHub Actions workflow runs."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from brundage.cli.invocation import invocation
from brundage.errors import InputError

app = typer.Typer()
actions = typer.Typer(no_args_is_help=True, epilog="Example: brundage actions run --first-run")
app.add_typer(actions, name="actions", help="Run on GitHub Actions, with no server.")


@actions.command(epilog="Example: brundage actions run --site public")
def run(
    ctx: typer.Context,
    first_run: Annotated[
        bool, typer.Option("--first-run", help="Start afresh if there is no saved state.")
    ] = False,
    held: Annotated[
        Literal["leave", "send", "drop"],
        typer.Option(help="What to do with posts that may have gone out already."),
    ] = "leave",
    site: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the site here.")] = None,
) -> None:
    """Fetch the saved state, do what `serve --once` does, and save the state again."""
    from brundage.config.loading import DEFAULT_CONFIG
    from brundage.service.actions.github import Repository
    from brundage.service.actions.public_log import withholding_output
    from brundage.service.actions.run import kept_state, run_workflow
    from brundage.service.once import unfinished_work
    from brundage.service.status.public import public_report
    from brundage.site.build import write_site

    this, repository = invocation(ctx), Repository(os.environ)
    is_private = repository.is_private()
    with nullcontext() if is_private else withholding_output(this.config_file or DEFAULT_CONFIG):
        with kept_state(this.settings, this.clock, repository, os.environ, first_run) as context:
            done = run_workflow(context, held)
        if site:
            with this.open() as context:
                write_site(context, site)

    for job, outcome in done.outcomes.items():
        print(f"Job {job}: {outcome.name}")
    report = done.report if is_private else public_report(done.report, this.settings)
    for finding in unfinished_work(report):
        print(f"Trouble ({finding.condition}): {finding.message}")
    print(f"Status: {report.condition}")
    raise typer.Exit(0 if done.succeeded else 1)


@actions.command("open", epilog="Example: brundage actions open state-42.bin")
def open_(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From the draft release.")],
) -> None:
    """Make a downloaded state this machine's SQLite database. STATE_KEY must be set."""
    from brundage.service.actions.state import doubt_unrecorded_posts
    from brundage.service.actions.state_file import StateKey
    from brundage.store.snapshot import write_snapshot

    this, key = invocation(ctx), StateKey(os.environ.get("STATE_KEY", ""))
    if not (target := this.settings.database.file):
        raise InputError("A state opens as SQLite. `backup` and `restore` move it to Postgres.")
    write_snapshot(target, key.decrypt(file.read_bytes()))
    with this.open() as context:
        doubt_unrecorded_posts(context)
    print(f"Wrote {target}.")
