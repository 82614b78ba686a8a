"""`read` and `thumb`."""

import logging
from enum import StrEnum
from typing import Annotated

import typer

from brundage.cli.invocation import invocation
from brundage.errors import InputError

log = logging.getLogger(__name__)
app = typer.Typer()


class Thumb(StrEnum):
    MORE = "more"
    LESS = "less"
    UNDO = "undo"


_LIKED = {Thumb.MORE: True, Thumb.LESS: False, Thumb.UNDO: None}


@app.command(epilog="Example: brundage read main")
def read(
    ctx: typer.Context,
    feed: Annotated[
        str | None, typer.Argument(metavar="[FEED]", help="The feed, if there are several.")
    ] = None,
    revoke: Annotated[
        bool,
        typer.Option("--revoke", help="First end all of the feed's links, in sent messages too."),
    ] = False,
) -> None:
    """Print the private link to a feed's reading page, which `serve` shows."""
    from brundage.posting.private_links import PrivateLinks
    from brundage.posting.renamed_feeds import follow_renamed_feeds
    from brundage.store.reading import ensure_link_key, revoke_links

    this = invocation(ctx)
    name, service = this.settings.feed_named(feed)[0], this.settings.service
    with this.open() as context:
        follow_renamed_feeds(context)
        with context.db.write() as tx:
            if revoke:
                revoke_links(tx, name)
            key = ensure_link_key(tx, name)
    if revoke:
        log.info("No earlier link of %s works any more. Its thumbs and mutes stay.", name)
    _, link = PrivateLinks(name, service.url or service.local_url, key).reading()
    print(link, flush=True)
    log.info("This opens while `brundage serve` runs. Whoever has it can read and steer %s.", name)


@app.command(epilog="Example: brundage thumb main less 2603.01234")
def thumb(
    ctx: typer.Context,
    feed: Annotated[str, typer.Argument(metavar="FEED", help="The feed to steer.")],
    which: Annotated[
        Thumb, typer.Argument(metavar="more|less|undo", case_sensitive=False, help="The thumb.")
    ],
    papers: Annotated[list[str], typer.Argument(metavar="ID...", help="arXiv ids or links.")],
) -> None:
    """Ask a feed for more or less like these papers. It learns before its next edition."""
    from brundage.picks.thumbs import give_thumbs
    from brundage.posting.renamed_feeds import follow_renamed_feeds
    from brundage.store.papers import get_papers
    from brundage.text.mentions import named_ids
    from brundage.text.tex import readable

    this, ids = invocation(ctx), list[str]()
    name = this.settings.feed_named(feed)[0]
    for text in papers:
        if not (named := named_ids(text)):
            raise InputError(f"{text!r} is not an arXiv id or link.")
        ids += named
    with this.open() as context:
        follow_renamed_feeds(context)
        give_thumbs(context, name, ids, _LIKED[which])
        with context.db.read() as tx:
            stored = get_papers(tx, ids)
    done = "No thumb for" if which is Thumb.UNDO else f"{which.capitalize()} like"
    for paper in stored.values():
        print(f"{done} {paper.id}: {readable(paper.title)}")
