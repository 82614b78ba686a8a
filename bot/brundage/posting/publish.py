"""Putting an edition in the outbox, or showing what it would put there."""

import logging
from dataclasses import replace

from brundage.config.feeds import CONSOLE
from brundage.context import Context
from brundage.domain import DailyEdition, Edition, Image
from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import Outgoing
from brundage.posting.compose import compose
from brundage.posting.messages import Message
from brundage.posting.renames import addresses_served, register_accounts
from brundage.store.database import Transaction
from brundage.store.editions import add_edition, find_editions
from brundage.store.outbox import NewPost, State, add_image, add_posts

log = logging.getLogger(__name__)

# A feed with no channels has its thread listed under this name until it is approved.
_NO_CHANNEL = "no channel"

Threads = dict[str, list[NewPost]]


def publish(
    context: Context,
    edition: Edition,
    image: Image | None = None,
    channels: list[str] | None = None,
) -> bool:
    """Store the edition and its posts together. False if the feed already has this edition."""
    feed, threads = context.settings.feeds[edition.feed], threads_of(context, edition)
    threads = {name: threads[name] for name in (threads if channels is None else channels)}
    with context.db.write() as tx:
        unserved = _unserved(context, tx, edition, threads)
        review = feed.review and _needs_review(tx, edition, bool(unserved))
        edition_id = add_edition(tx, edition, context.clock.now(), awaiting_approval=review)
        if edition_id is None:
            return False
        if image:
            add_image(tx, edition_id, image)
        state = State.REVIEW if review else State.PENDING
        queue_posts(context, tx, edition_id, edition, threads, state)
    if review:
        log.info(
            "Edition %d is held for approval: see `brundage outbox list`, then run "
            "`brundage outbox approve %d`.",
            edition_id,
            edition_id,
        )
    return True


def threads_of(context: Context, edition: Edition) -> Threads:
    """Call it outside a write transaction: a network's library may take a second to load."""
    names = context.settings.feed_named(edition.feed)[1].channels
    return {
        name: [NewPost(message.text) for message in _thread(context, edition, name)]
        for name in names
    }


def queue_posts(
    context: Context,
    tx: Transaction,
    edition_id: int,
    edition: Edition,
    threads: Threads,
    state: State,
) -> None:
    by_key = _unserved(context, tx, edition, threads)
    if state is State.REVIEW and not by_key:
        by_key[_NO_CHANNEL] = [NewPost(each.text) for each in _thread(context, edition, CONSOLE)]
    for key, thread in by_key.items():
        add_posts(tx, edition_id, key, thread, state, context.clock.now())


def _unserved(context: Context, tx: Transaction, edition: Edition, threads: Threads) -> Threads:
    """By account key, for the addresses that get this edition from no other feed or channel."""
    accounts = register_accounts(tx, context.settings, threads)
    served = addresses_served(tx, context.settings, edition)
    unserved = {}
    for name, thread in threads.items():
        addresses = accounts[name].addresses
        if not addresses <= served:
            reached = sorted(addresses & served) or None
            unserved[accounts[name].key] = [replace(post, reached=reached) for post in thread]
        served |= addresses
    return unserved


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


def _needs_review(tx: Transaction, edition: Edition, has_channels: bool) -> bool:
    """Feeds share a week's buzzwords: a copy with no channels waits with one that is held."""
    if isinstance(edition, DailyEdition):
        return bool(edition.chosen)
    week = edition.day
    held = find_editions(tx, kind="weekly", first=week, last=week, awaiting_approval=True)
    return has_channels or not held
