"""`picks`: the papers that a curator chose."""

import logging
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from brundage.cli.invocation import JsonFlag, invocation, print_json
from brundage.cli.output.picks import added_line, sync_lines
from brundage.errors import BrundageError, InputError

log = logging.getLogger(__name__)

app = typer.Typer()
picks = typer.Typer(
    help="Record the papers that a curator chose.",
    no_args_is_help=True,
    epilog="Example: brundage picks add me library.bib",
)
app.add_typer(picks, name="picks")

Curator = Annotated[str, typer.Argument(metavar="NAME", help="The curator.")]
_SOURCES = typer.Argument(
    metavar="FILE_OR_ID...", help="Reading lists, arXiv ids or links; - is standard input."
)


@picks.command(epilog="Example: brundage picks add me library.bib 1706.03762")
def add(
    ctx: typer.Context,
    name: Curator,
    sources: Annotated[list[str], _SOURCES],
    not_this: Annotated[
        bool, typer.Option("--not-this", help="Record these as papers to see less of.")
    ] = False,
    fetch: Annotated[
        bool,
        typer.Option(
            help="Ask arXiv for picks that aren't stored, by id or title, and their background."
        ),
    ] = True,
    day_first: Annotated[
        bool | None,
        typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2026."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what was found. Needs no network.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Record picks from ids, links and reading lists.

    Reads CSV (Zotero's too), BibTeX, RIS, CSL-JSON, Evernote exports, browser bookmarks, X and
    Mastodon archives, Markdown and plain text.
    """
    from brundage.picks.background import advise_on_categories
    from brundage.picks.record import add_picks

    with invocation(ctx).open(as_json) as context:
        added = add_picks(
            context,
            name,
            sources,
            liked=not not_this,
            day_first=day_first,
            dry_run=dry_run,
            fetch=fetch,
        )
        for paper_id in added.ids if as_json else ():
            print_json({"id": paper_id})
        note = " This was a dry run: nothing was recorded." if dry_run else ""
        print(
            f"{added_line(added, searched=fetch and not dry_run)}{note}",
            file=context.console,
            flush=True,
        )
        if not dry_run:
            advise_on_categories(context, name)
    if added.skipped:
        raise typer.Exit(InputError.exit_status)


@picks.command("list", epilog="Example: brundage picks list me")
def list_(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the curators are listed.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a curator's picks, newest first."""
    from brundage.picks.record import list_curators, list_picks, list_works
    from brundage.text.cleaning import counted
    from brundage.text.tex import readable

    with invocation(ctx).open(as_json) as context:
        if name is None:
            curators = list_curators(context)
            for curator, counts in curators.items():
                if as_json:
                    print_json({"curator": curator, **asdict(counts)})
                else:
                    rest = (
                        f", {counted(counts.rejections, 'rejection')}" if counts.rejections else ""
                    )
                    print(f"{curator}: {counted(counts.picks, 'pick')}{rest}")
            if not curators:
                print("There are no picks yet. `brundage picks add` records some.", file=sys.stderr)
            return
        for pick, title in list_picks(context, name):
            if as_json:
                print_json(
                    {
                        "id": pick.paper_id,
                        "date": pick.picked_on,
                        "liked": pick.liked,
                        "votes": pick.votes,
                        "title": title,
                    }
                )
            else:
                mark = "" if pick.liked else "[not this] "
                shown = readable(title) if title else "(not stored)"
                print(f"{pick.paper_id:<10}  {pick.picked_on or ''!s:<10}  {mark}{shown}")
        for work_id, work in () if as_json else list_works(context, name).items():
            mark = "" if work.liked else "[not this] "
            print(f"{work_id}   {mark}[not on arXiv] {work.title}")


@picks.command(epilog="Example: brundage picks remove me 1706.03762")
def remove(
    ctx: typer.Context,
    name: Curator,
    sources: Annotated[list[str] | None, _SOURCES] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove all of their picks.")] = False,
) -> None:
    """Forget picks. The papers and trained models stay."""
    from brundage.picks.record import remove_picks
    from brundage.text.cleaning import counted

    if everything == bool(sources):
        raise InputError("Name the papers to remove, or give --all, but not both.")
    with invocation(ctx).open() as context:
        removed = remove_picks(context, name, None if everything else sources)
    print(f"Removed {counted(removed, 'pick')} of {name}.")


@picks.command(epilog="Example: brundage picks sync daily-papers")
def sync(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, every curator.")
    ] = None,
) -> None:
    """Fetch new picks from the accounts, feeds and Zotero libraries that curators follow."""
    from brundage.picks.sync import sync_picks

    with invocation(ctx).open() as context:
        report = sync_picks(context, name)
    print(sync_lines(report))
    for problem in report.problems:
        log.error("%s", problem)
    if report.problems:
        raise typer.Exit(BrundageError.exit_status)
