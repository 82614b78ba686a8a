"""The lists of commands in `--help`."""

import sys
from typing import Any

from typer.core import TyperGroup


class WholeSummaries(TyperGroup):
    """Typer cuts a summary to fit one line, unless it is given as `short_help`: then it wraps."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        _keep_summaries(self)


def _keep_summaries(group: TyperGroup) -> None:
    for command in group.commands.values():
        command.short_help = command.get_short_help_str(limit=sys.maxsize)
        if isinstance(command, TyperGroup):
            _keep_summaries(command)
