"""The files that are written from the code. `make docs` runs this; a test fails if they drift."""

import typer.main

from brundage.cli.main import app
from brundage.config.example import example_config, tables
from tests.support.needs import ROOT

COMMANDS_PREFACE = """\
# Commands

`brundage [--config FILE] COMMAND`. Without the option, the config is the file that
`BRUNDAGE_CONFIG` names, else `config.toml` in the current folder, else the defaults.

Results go to stdout; logs and progress go to stderr. With `--json`, stdout holds only one object a
line.

| Exit status | Meaning |
|---|---|
| 0 | Done, also when nothing is new |
| 1 | Failed: arXiv, a channel or the database |
| 2 | Bad usage, config or input |

`make docs` writes this page from each command's `--help`.
"""

SETTINGS_PREFACE = """\
# Settings

`brundage init` writes all of these, commented out, to `config.toml`. Each may be left out, and an
unknown one is an error.

The environment wins over the file: `[feeds.main] threshold` is `BRUNDAGE_FEEDS__MAIN__THRESHOLD`.
Write a list there as `a,b` or as JSON, and a dash in a name as `_`. The names of feeds, channels
and curators are yours to choose; those below are examples.

`make docs` writes this page from the declared settings.
"""


def all_commands(command=None, parent=None, name="brundage"):
    """The context of every command, groups included."""
    command = command or typer.main.get_command(app)
    context = command.context_class(command, parent, name, terminal_width=100)
    yield context
    for sub_name, sub_command in getattr(command, "commands", {}).items():
        yield from all_commands(sub_command, context, sub_name)


def command_reference():
    return COMMANDS_PREFACE + "".join(
        f"\n## {context.command_path}\n\n```\n{context.get_help()}\n```\n"
        for context in all_commands()
    )


def settings_reference():
    lines = [SETTINGS_PREFACE]
    for table in tables():
        lines += [f"## `[{table.name}]`\n\n{table.description}\n"]
        lines += ["| Setting | Default | Meaning |", "|---|---|---|"]
        for setting in table.settings:
            default = f"`{setting.value}`" if setting.is_default else "none"
            example = "" if setting.is_default else f" Example: `{setting.value}`"
            cells = (f"`{setting.key}`", default, setting.description + example)
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
        lines.append("")
    return "\n".join(lines)


GENERATED = {
    "config.example.toml": example_config,
    "docs/reference/commands.md": command_reference,
    "docs/reference/settings.md": settings_reference,
}

if __name__ == "__main__":
    for name, write in GENERATED.items():
        (ROOT / name).write_text(write(), encoding="utf-8")
