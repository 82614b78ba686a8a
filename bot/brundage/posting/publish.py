"""Putting an edition in the outbox, or showing what it would put there."""

import logging
from dataclasses import replace

from brundage.config.feeds import CONSOLE
from brundage.context import Context
from brundage.domain import DailyEdition, Edition, Image, WeeklyEdition
from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import Outgoing
from brundage.posting.chat_layout import excerpt
from brundage.posting.compose import compose
from brundage.posting.private_links import links_for
from brundage.posting.renames import addresses_served, register_accounts
from brundage.store.database import Transaction
from brundage.store.editions import add_edition, find_editions
from brundage.store.outbox import NewPost, State, add_image, add_posts

log = logging.getLogger(__name__)

# A feed with no channels has its thread listed under this name until it is approved.
_NO_CHANNEL = "no channel"

Threads = dict[str, list[NewPost]]


def publish(context: Context, edition: Edition, image: Image | None = None) -> bool:
    """Store the edition and its posts together. False if the feed already has this edition."""
    feed, threads = context.settings.feeds[edition.feed], threads_of(context, edition)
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
    return {name: _new_posts(context, edition, name) for name in channels_for(context, edition)}


def channels_for(context: Context, edition: Edition) -> list[str]:
    """A week without buzzwords goes only to channels that were given words for one."""
    settings = context.settings
    is_quiet = isinstance(edition, WeeklyEdition) and not edition.buzzwords
    return [
        name
        for name in settings.feed_named(edition.feed)[1].channels
        if not (is_quiet and settings.all_channels[name].templates.is_usual("weekly_quiet"))
    ]


def _new_posts(context: Context, edition: Edition, name: str) -> list[NewPost]:
    channel = open_channel(context, name)
    messages = compose(edition, context.settings, name, channel.format())
    groups = channel.divide(messages[0], links_for(context, edition, name)) if messages else []
    divided = [
        NewPost(excerpt(messages[0], labels, number, len(groups)).text, labels)
        for number, labels in enumerate(groups, 1)
    ]
    return divided or [NewPost(message.text) for message in messages]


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
        by_key[_NO_CHANNEL] = _new_posts(context, edition, CONSOLE)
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
    name = feed.channels[0] if feed and feed.channels else CONSOLE
    messages = compose(edition, context.settings, name, open_channel(context, name).format())
    for opening in messages[:1]:
        console.send(Outgoing(opening, "opening", image))
    for reply in messages[1:]:
        console.send(Outgoing(reply, "reply", parent_id="opening"))


def _needs_review(tx: Transaction, edition: Edition, has_channels: bool) -> bool:
    """Feeds share a week's buzzwords: a copy with no channels waits with one that is held."""
    if isinstance(edition, DailyEdition):
        return bool(edition.chosen)
    week = edition.day
    held = find_editions(tx, kind="weekly", first=week, last=week, awaiting_approval=True)
    return has_channels or (bool(edition.buzzwords) and not held)
