"""Putting an edition in the outbox, or showing what it would put there."""

import logging

from brundage.channels.base import Outgoing
from brundage.channels.console import Console
from brundage.config.feeds import CONSOLE
from brundage.domain import DailyEdition, Edition, Image
from brundage.editorial.compose import compose
from brundage.editorial.formats import format_for
from brundage.jobs.context import Context
from brundage.store.database import Transaction
from brundage.store.editions import add_edition
from brundage.store.outbox import State, add_image, add_posts

log = logging.getLogger(__name__)


def publish(context: Context, edition: Edition, image: Image | None = None) -> bool:
    """Store the edition and its posts together. False if the feed already has this edition."""
    feed = context.settings.feeds[edition.feed]
    to_approve = edition.chosen if isinstance(edition, DailyEdition) else feed.channels
    review = feed.review and bool(to_approve)
    with context.db.write() as tx:
        edition_id = add_edition(tx, edition, context.clock.now(), awaiting_approval=review)
        if edition_id is None:
            return False
        if image:
            add_image(tx, edition_id, image)
        queue_posts(context, tx, edition_id, edition, State.REVIEW if review else State.PENDING)
    if review:
        log.info(
            "Edition %d is held for approval: see `brundage outbox list`, then run "
            "`brundage outbox approve %d`.",
            edition_id,
            edition_id,
        )
    return True


def queue_posts(
    context: Context, tx: Transaction, edition_id: int, edition: Edition, state: State
) -> None:
    settings = context.settings
    for name in settings.feed_named(edition.feed)[1].channels:
        messages = compose(edition, settings, name, format_for(settings.all_channels[name]))
        texts = [message.text for message in messages]
        add_posts(tx, edition_id, name, texts, state, context.clock.now())


def preview(context: Context, edition: Edition, image: Image | None = None) -> None:
    """Print the thread as the feed's first channel would get it, and change nothing."""
    settings, console = context.settings, Console(context.console)
    feed = settings.feeds.get(edition.feed)
    name = feed.channels[0] if feed and feed.channels else CONSOLE
    messages = compose(edition, settings, name, format_for(settings.all_channels[name]))
    for opening in messages[:1]:
        console.send(Outgoing(opening, "opening", image))
    for reply in messages[1:]:
        console.send(Outgoing(reply, "reply", parent_id="opening"))
