"""`init` and `migrate`."""

import os
from pathlib import Path

import typer

from brundage.cli.invocation import invocation
from brundage.errors import InputError

app = typer.Typer()


@app.command(epilog="Example: brundage --config bot/config.toml init")
def init(ctx: typer.Context) -> None:
    """Write a config file that explains every setting."""
    from brundage.config.example import example_config
    from brundage.config.loading import DEFAULT_CONFIG

    path: Path = invocation(ctx).config_file or DEFAULT_CONFIG
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        # For its owner alone, since tokens may be put in it.
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise InputError(f"{path} exists and was left as it is. Move it to start anew.") from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(example_config())
    print(f"Wrote {path}. Edit it, then check it with `brundage doctor`.")


@app.command(epilog="Example: DATABASE_URL=postgres://bot@localhost/bot brundage migrate")
def migrate(ctx: typer.Context) -> None:
    """Create or upgrade the database. Every other command also does this."""
    with invocation(ctx).open() as context:
        print(f"The database {context.db.name} is up to date.")
