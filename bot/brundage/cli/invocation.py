"""What commands share: the settings, the database, common options and JSON output."""

import json
import os
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from brundage.clock import Clock
from brundage.logs import configure_logs, keep_secret

if TYPE_CHECKING:
    from brundage.config.settings import Settings
    from brundage.context import Context


@dataclass
class Invocation:
    """One run of the program. A command finds it with `invocation(ctx)`."""

    clock: Clock = field(default_factory=Clock)
    config_file: Path | None = None

    @cached_property
    def settings(self) -> "Settings":
        from brundage.config.loading import load_settings

        settings = load_settings(self.config_file, os.environ)
        keep_secret(settings.secrets())
        configure_logs(settings.log.level, as_json=settings.log.format == "json")
        return settings

    def open(self, as_json: bool = False) -> AbstractContextManager["Context"]:
        """Open the database. With `--json`, stdout is kept for the objects alone."""
        from brundage.context import open_context

        return open_context(self.settings, self.clock, sys.stderr if as_json else sys.stdout)


def invocation(ctx: typer.Context) -> Invocation:
    found: Invocation = ctx.obj
    return found


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields, default=str))


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date such as 2026-04-30.") from None


def day_option(flag: str, help: str) -> Any:
    return typer.Option(flag, parser=parse_day, metavar="YYYY-MM-DD", help=help)


JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
FeedOption = Annotated[
    str | None, typer.Option("--feed", metavar="NAME", help="The feed, if there are several.")
]
