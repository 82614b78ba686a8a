"""Putting an edition in the outbox, or showing what it would put there."""

import logging
from collections.abc import Sequence

from brundage.config.feeds import CONSOLE
from brundage.context import Context
from brundage.domain import DailyEdition, Edition, Image
from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import Outgoing
from brundage.posting.compose import compose
from brundage.posting.messages import Message
from brundage.store.database import Transaction
from brundage.store.editions import add_edition, find_editions
from brundage.store.outbox import State, add_image, add_posts

log = logging.getLogger(__name__)

# A feed with no channels has its thread listed under this name until it is approved.
_NO_CHANNEL = "no channel"


def publish(
    context: Context,
    edition: Edition,
    image: Image | None = None,
    channels: Sequence[str] | None = None,
) -> bool:
    """Store the edition and its posts together. False if the feed already has this edition.

    The posts go to `channels`, or else to all of the feed's.
    """
    feed = context.settings.feeds[edition.feed]
    channels = feed.channels if channels is None else channels
    with context.db.write() as tx:
        review = feed.review and _needs_review(tx, edition, channels)
        edition_id = add_edition(tx, edition, context.clock.now(), awaiting_approval=review)
        if edition_id is None:
            return False
        if image:
            add_image(tx, edition_id, image)
        state = State.REVIEW if review else State.PENDING
        queue_posts(context, tx, edition_id, edition, channels, state)
    if review:
        log.info(
            "Edition %d is held for approval: see `brundage outbox list`, then run "
            "`brundage outbox approve %d`.",
            edition_id,
            edition_id,
        )
    return True


def queue_posts(
    context: Context,
    tx: Transaction,
    edition_id: int,
    edition: Edition,
    channels: Sequence[str],
    state: State,
) -> None:
    threads = {name: _thread(context, edition, name) for name in channels}
    if state is State.REVIEW and not threads:
        threads[_NO_CHANNEL] = _thread(context, edition, CONSOLE)
    for name, messages in threads.items():
        texts = [message.text for message in messages]
        add_posts(tx, edition_id, name, texts, state, context.clock.now())


def preview(context: Context, edition: Edition, image: Image | None = None) -> None:
    """Print the thread as the feed's first channel would get it, and change nothing."""
    feed, console = context.settings.feeds.get(edition.feed), open_channel(context, CONSOLE)
    messages = _thread(context, edition, feed.channels[0] if feed and feed.channels else CONSOLE)
    for opening in messages[:1]:
        console.send(Outgoing(opening, "opening", image))
    for reply in messages[1:]:
        console.send(Outgoing(reply, "reply", parent_id="opening"))


def _thread(context: Context, edition: Edition, channel: str) -> list[Message]:
    return compose(edition, context.settings, channel, open_channel(context, channel).format())


def _needs_review(tx: Transaction, edition: Edition, channels: Sequence[str]) -> bool:
    """Feeds share a week's buzzwords: a copy with no channels waits with one that is held."""
    if isinstance(edition, DailyEdition):
        return bool(edition.chosen)
    week = edition.day
    held = find_editions(tx, kind="weekly", first=week, last=week, awaiting_approval=True)
    return bool(channels) or not held
