"""Answers that come from a flag, or else from the terminal, or else from a default."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import fill
from typing import Any, TypeVar

import typer

from brundage.config.loading import settings_from
from brundage.config.settings import Settings
from brundage.errors import BrundageError, InputError
from brundage.logs import keep_secret

T = TypeVar("T")
_WIDTH = 80


@dataclass
class Interview:
    """`flags` has the answers given on the command line, by flag. `values` is the config so far."""

    path: Path
    flags: dict[str, str]
    on_terminal: bool
    values: dict[str, Any] = field(default_factory=dict)

    def ask(
        self, flag: str, question: str, default: str | None = None, secret: bool = False
    ) -> str:
        """A flag is used once, so a question that is asked again goes to the terminal."""
        if flag in self.flags:
            return self.flags.pop(flag)
        if self.on_terminal:
            shown = bool(default) and not secret
            return str(typer.prompt(question, default, secret, show_default=shown)).strip()
        if default is None:
            raise InputError(f"Give {flag}, since there is no terminal to ask on. ({question})")
        return default

    def choose(self, flag: str, question: str, options: Mapping[str, str], default: str) -> str:
        """An option is chosen by its name or number."""
        if self.on_terminal and flag not in self.flags:
            print(f"\n{question}")
            for number, (name, meaning) in enumerate(options.items(), 1):
                label = f"  {number}. {name:<9} "
                indent = " " * len(label)
                print(fill(meaning, _WIDTH, initial_indent=label, subsequent_indent=indent))
        names = {str(number): name for number, name in enumerate(options, 1)}

        def choice() -> str:
            answer = self.ask(flag, "Your choice", default).lower()
            if (name := names.get(answer, answer)) not in options:
                raise InputError(f"{answer!r} is not one of {', '.join(options)}.")
            return name

        return self.until_right(choice)

    def confirm(self, flag: str, question: str, default: bool) -> bool:
        if flag in self.flags:
            return self.flags[flag] == str(True)
        return typer.confirm(question, default) if self.on_terminal else default

    def until_right(self, step: Callable[[], T]) -> T:
        """On a terminal, a step that fails says why and is taken again."""
        while True:
            try:
                return step()
            except (InputError, StepFailed) as error:
                if not self.on_terminal:
                    raise
                print(str(error).removeprefix("Bad config: "))

    def settings(self) -> Settings:
        """Those of the config so far, and of the environment."""
        settings = settings_from(self.values, self.path, os.environ)
        keep_secret(settings.secrets())
        return settings


class StepFailed(BrundageError):
    """A server refused the answers, which the user may now correct."""
