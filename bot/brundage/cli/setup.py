"""`init` and `migrate`."""

import shlex
import sys
from typing import Annotated, Any

import typer

from brundage.cli.invocation import invocation
from brundage.errors import InputError

app = typer.Typer()


def _answer(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


@app.command(epilog="Example: brundage init --for own --library library.bib")
def init(
    ctx: typer.Context,
    purpose: Annotated[
        str | None, _answer("--for", "own|lab|public", "Your own feed, a lab's, or the public bot.")
    ] = None,
    library: Annotated[
        list[str] | None,
        _answer("--library", "FILE_OR_ID", "Papers that you like, or zotero. May be repeated."),
    ] = None,
    zotero_key: Annotated[str | None, _answer("--zotero-key", "KEY", "A read-only key.")] = None,
    zotero_library: Annotated[
        str | None, _answer("--zotero-library", "ADDRESS", "A Zotero group to follow.")
    ] = None,
    zotero_collection: Annotated[
        str | None, _answer("--zotero-collection", "NAME", "Follow only this collection.")
    ] = None,
    categories: Annotated[
        str | None, _answer("--categories", "A,B", "Otherwise the library's main categories.")
    ] = None,
    papers_a_day: Annotated[
        str | None, _answer("--papers-a-day", "N", "How many papers an edition has.")
    ] = None,
    channel: Annotated[
        str | None, _answer("--channel", "KIND", "Where editions go, such as email or console.")
    ] = None,
    channel_settings: Annotated[
        list[str] | None,
        _answer(
            "--set", "KEY=VALUE", "A setting of the channel, such as recipients=me@example.org."
        ),
    ] = None,
    send: Annotated[
        bool | None,
        typer.Option(
            "--send/--no-send", help="Send today's edition. Unless set, only your own is."
        ),
    ] = None,
    example: Annotated[
        bool, typer.Option("--example", help="Only write a config that explains every setting.")
    ] = False,
) -> None:
    """Set up a feed by answering a few questions, and see today's edition.

    A flag answers its question. With no terminal and no flag, this does what --example does.
    """
    from brundage.config.loading import DEFAULT_CONFIG
    from brundage.config.writing import refuse_to_overwrite, write_config

    given = {
        "--for": purpose,
        "--library": library and shlex.join(library),
        "--zotero-key": zotero_key,
        "--zotero-library": zotero_library,
        "--zotero-collection": zotero_collection,
        "--categories": categories,
        "--papers-a-day": papers_a_day,
        "--channel": channel,
        "--send": send,
    }
    flags = {flag: str(value) for flag, value in given.items() if value is not None}
    for setting in channel_settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError("--set takes KEY=VALUE, as in --set recipients=me@example.org.")
        flags[f"--set {key}"] = value
    path = invocation(ctx).config_file or DEFAULT_CONFIG
    on_terminal = bool(sys.stdin) and sys.stdin.isatty()
    refuse_to_overwrite(path)
    if example or not (on_terminal or flags):
        from brundage.config.example import example_config

        write_config(path, example_config())
        print(f"Wrote {path}. Edit it, then check it with `brundage doctor`.")
        return
    from brundage.cli.init.flow import start
    from brundage.cli.init.questions import Interview

    start(Interview(path, flags, on_terminal), invocation(ctx).clock)


@app.command(epilog="Example: DATABASE_URL=postgres://bot@localhost/bot brundage migrate")
def migrate(ctx: typer.Context) -> None:
    """Create or upgrade the database. Every other command also does this."""
    with invocation(ctx).open() as context:
        print(f"The database {context.db.name} is up to date.")
