"""The `brundage` command."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from brundage.cli.help import WholeSummaries
from brundage.cli.invocation import Invocation, invocation
from brundage.clock import Clock
from brundage.errors import BrundageError
from brundage.logs import configure_logs

log = logging.getLogger(__name__)

# In the order of `--help`. Each module has a Typer named `app`.
_COMMAND_MODULES = (
    "demo", "setup", "doctor", "daily", "weekly", "serve", "read", "status", "papers", "picks",
    "train", "retrain", "models", "tune", "trends", "outbox", "backup", "site", "actions",
)  # fmt: skip

# Imports and rows make many objects and few cycles: sweeping often slows short runs.
GC_THRESHOLD = 200_000

app = typer.Typer(
    name="brundage",
    cls=WholeSummaries,
    add_completion=False,
    no_args_is_help=True,
    # Rich's help takes longer to import than everything else here; its tracebacks show secrets.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Example: brundage demo",
)
for _module in _COMMAND_MODULES:
    app.add_typer(import_module(f"brundage.cli.{_module}").app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"brundage {version('brundage')}")
        raise typer.Exit


@app.callback()
def _options(
    ctx: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(
            envvar="BRUNDAGE_CONFIG",
            metavar="FILE",
            help="The config file. Otherwise ./config.toml, or the defaults.",
        ),
    ] = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Read arXiv every day, pick papers with a curator's taste, and post them."""
    invocation(ctx).config_file = config


@cache
def _command() -> Callable[..., object]:
    """Built once, for a caller that runs many commands in one process."""
    return typer.main.get_command(app)


def run(arguments: Sequence[str], clock: Clock) -> int:
    """Run one command and return its exit status."""
    configure_logs()
    try:
        _command()(list(arguments), prog_name="brundage", obj=Invocation(clock))
    except SystemExit as finished:
        return int(finished.code or 0)
    except BrundageError as error:
        log.error("%s", error)
        return error.exit_status
    except OSError as error:
        log.error("%s", f"{error.filename}: {error.strerror}." if error.filename else error)
        return 1
    except Exception:
        # Logged rather than raised, so that secrets are struck out of the traceback.
        log.exception("This is a bug in brundage. Please report it with what follows.")
        return 1
    return 0


def main() -> None:
    # Our matrices are small, and on a shared machine BLAS threads spend their time on each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(GC_THRESHOLD)
    # A thread that comes back from NumPy would otherwise wait 5 ms for its turn.
    sys.setswitchinterval(0.0005)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every locale can spell every title.
    sys.exit(run(sys.argv[1:], Clock()))
