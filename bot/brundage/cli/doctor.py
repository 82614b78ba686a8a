"""`doctor`: check the set-up without posting."""

import typer

from brundage.cli.invocation import invocation
from brundage.errors import BrundageError

app = typer.Typer()


@app.command(epilog="Example: brundage doctor")
def doctor(ctx: typer.Context) -> None:
    """Check the config, the database, arXiv, the models and each channel, without posting."""
    from brundage.text.cleaning import counted
    from brundage.workflows.doctor import Grade, examine

    run, failed = invocation(ctx), 0
    for check in examine(run.settings, run.clock):
        print(f"{check.grade:<8}{check.subject}: {check.finding}", flush=True)
        failed += check.grade is Grade.FAILED
    if failed:
        raise BrundageError(f"{counted(failed, 'check')} failed. Nothing was posted.")
