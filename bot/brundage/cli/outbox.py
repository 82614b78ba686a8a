"""`outbox`: posts on their way out."""

import logging
from typing import TYPE_CHECKING, Annotated

import typer

from brundage.cli.invocation import JsonFlag, invocation, print_json

if TYPE_CHECKING:
    from brundage.context import Context

log = logging.getLogger(__name__)

app = typer.Typer()
outbox = typer.Typer(
    help="See, approve, retry or drop posts.",
    no_args_is_help=True,
    epilog="Example: brundage outbox list",
)
app.add_typer(outbox, name="outbox")

Posts = Annotated[
    list[int] | None,
    typer.Argument(metavar="[POST]...", help="Numbers from `outbox list`.", min=1, max=2**31 - 1),
]
OfEdition = Annotated[
    int | None, typer.Option(metavar="N", help="This edition's posts.", min=1, max=2**31 - 1)
]
OfChannel = Annotated[str | None, typer.Option(metavar="NAME", help="This channel's posts.")]
Everything = Annotated[bool, typer.Option("--all", help="Every post that has not gone out.")]
Waiting = Annotated[
    int | None, typer.Argument(metavar="[EDITION]", help="Its number, if several are waiting.")
]
Drop = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Leave this paper out, and learn from that.")
]
Add = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="Put this paper in, and learn from that.")
]


@outbox.command("list", epilog="Example: brundage outbox list --all --channel fedi")
def list_(
    ctx: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Sent and dropped posts too.")] = False,
    channel: OfChannel = None,
    limit: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="Show the newest N posts.")
    ] = 200,
    as_json: JsonFlag = False,
) -> None:
    """List the posts that have not gone out, and why."""
    from brundage.cli.output.outbox import as_fields, as_lines
    from brundage.posting.outbox import channel_notes, list_posts
    from brundage.store.outbox import UNSENT

    with invocation(ctx).open() as context:
        listed = list_posts(context, None if everything else UNSENT, channel, limit)
        if as_json:
            for each in listed:
                print_json(as_fields(each))
        else:
            lines = list(as_lines(listed)) or ["Nothing is waiting in the outbox."]
            print(*lines, *channel_notes(context), sep="\n")
        if len(listed) == limit:
            log.info("These are the newest %d posts. --limit shows more.", limit)


@outbox.command(epilog="Example: brundage outbox send")
def send(ctx: typer.Context) -> None:
    """Send the posts that are waiting. `daily` and `serve` also do this."""
    with invocation(ctx).open() as context:
        _deliver(context)


@outbox.command(epilog="Example: brundage outbox retry 17")
def retry(
    ctx: typer.Context,
    posts: Posts = None,
    edition: OfEdition = None,
    channel: OfChannel = None,
    everything: Everything = False,
) -> None:
    """Send held, rejected or expired posts again.

    A held post may be out already. If its channel cannot be read back, it is sent regardless.
    """
    from brundage.posting import outbox
    from brundage.text.cleaning import counted

    with invocation(ctx).open() as context:
        number = outbox.retry(context, outbox.Choice(posts or (), edition, channel, everything))
        print(f"Queued {counted(number, 'post')} again.")
        _deliver(context)


@outbox.command(epilog="Example: brundage outbox drop --edition 12 --channel mail")
def drop(
    ctx: typer.Context,
    posts: Posts = None,
    edition: OfEdition = None,
    channel: OfChannel = None,
    everything: Everything = False,
) -> None:
    """Give up on posts. The rest of each thread goes out without them.

    --edition alone also discards an edition that awaits approval.
    """
    from brundage.posting import outbox
    from brundage.text.cleaning import counted
    from brundage.workflows.review import discard

    with invocation(ctx).open() as context:
        number = discard(context, edition) if edition and not (posts or channel) else None
        if number is None:
            number = outbox.drop(context, outbox.Choice(posts or (), edition, channel, everything))
        print(f"Dropped {counted(number, 'post')}.")


@outbox.command(epilog="Example: brundage outbox approve --drop 2603.01234 --add 2603.04321")
def approve(
    ctx: typer.Context, edition: Waiting = None, drop: Drop = None, add: Add = None
) -> None:
    """Post an edition that was held for review, with any changes."""
    from brundage.workflows.review import review

    with invocation(ctx).open() as context:
        stored = review(context, edition, drop=drop or (), add=add or (), approve=True)
        print(f"Approved edition {stored.id} ({stored.edition.feed}, {stored.edition.day}).")
        _deliver(context)


@outbox.command(epilog="Example: brundage outbox edit 12 --drop 2603.01234")
def edit(ctx: typer.Context, edition: Waiting = None, drop: Drop = None, add: Add = None) -> None:
    """Show an edition that is held for review, after any changes. It stays held."""
    from brundage.posting.publish import preview
    from brundage.workflows.review import review

    with invocation(ctx).open() as context:
        stored = review(context, edition, drop=drop or (), add=add or (), approve=False)
        preview(context, stored.edition)
        log.info("Post it with `brundage outbox approve %d`.", stored.id)


def _deliver(context: "Context") -> None:
    from brundage.posting.deliver import deliver
    from brundage.posting.renamed_feeds import follow_renamed_feeds

    follow_renamed_feeds(context)
    problems = deliver(context).problems
    for problem in problems:
        log.error("%s", problem)
    if problems:
        raise typer.Exit(1)
