"""A renamed feed keeps its editions, thumbs, mutes and links.

They move only where it is plain which feed they belong to. In other cases `renames` still keeps
an account from getting a day twice.
"""

import logging
from collections.abc import Iterable, Mapping

from brundage.config.feeds import CONSOLE, FeedSettings
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.posting.identity import fingerprint
from brundage.posting.renames import all_accounts, configured_accounts
from brundage.store.accounts import Account
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.feed_names import (
    StoredFeed,
    note_interests,
    noted_interests,
    rename_curator,
    rename_feed,
    stored_feeds,
)
from brundage.store.outbox import channels_with_work
from brundage.store.thumbs import thumbs_apart

log = logging.getLogger(__name__)


def follow_renamed_feeds(context: Context) -> None:
    """Call it before anything is read or stored under a feed's name."""
    settings = context.settings
    interests = {name: _interests(feed) for name, feed in settings.feeds.items()}
    with context.db.read() as tx:
        are_noted = all(noted_interests(tx, name) == each for name, each in interests.items())
        if are_noted and not _new_names(tx, settings):
            return
    with context.db.write() as tx:
        lock_until_commit(tx, "feed names")
        new_names = _new_names(tx, settings)
        # By way of names that no config can hold, since two feeds may have swapped theirs.
        for old, new in new_names.items():
            rename_feed(tx, old, f"~{new}")
            for before, _ in _curators(settings, old, new):
                rename_curator(tx, before, f"~{before}")
        for old, new in new_names.items():
            rename_feed(tx, f"~{new}", new)
            for before, after in _curators(settings, old, new):
                rename_curator(tx, f"~{before}", after)
        for name, each in interests.items():
            note_interests(tx, name, each)
    for old, new in new_names.items():
        log.info("The feed %s is now called %s, and keeps its editions and thumbs.", old, new)


def _new_names(tx: Transaction, settings: Settings) -> dict[str, str]:
    """By the old names."""
    stored, accounts = stored_feeds(tx), all_accounts(tx, settings)
    configured = configured_accounts(tx, settings)
    audiences = {
        name: _audience(configured[channel] for channel in feed.channels)
        for name, feed in settings.feeds.items()
    }
    before = {
        old.name: _audience(accounts[key] for key in old.account_keys if key in accounts)
        for old in stored
    }
    staying = {name for name in before.keys() & audiences if before[name] & audiences[name]}
    free = {name: audience for name, audience in audiences.items() if name not in staying}
    in_use = {account.key for account in configured.values()}
    stranded = {key: accounts[key].kind for key in channels_with_work(tx) if key not in in_use}
    found = {}
    for old in stored:
        if old.name not in staying:
            heirs = _heirs(old, before[old.name], settings, free)
            if len(heirs := heirs or _heirs_with_new_tokens(old, stranded, settings, free)) == 1:
                found[old.name] = heirs[0]
    wanted = list(found.values())
    found = {old: new for old, new in found.items() if wanted.count(new) == 1}
    # A name that has editions is free only if they move too.
    while blocked := [old for old, new in found.items() if new in before and new not in found]:
        del found[blocked[0]]
    return found


def _heirs(
    old: StoredFeed, audience: set[str], settings: Settings, free: Mapping[str, set[str]]
) -> list[str]:
    """The feeds with its readers and its taste. One that has left the config may be edited too."""
    has_left = old.name not in settings.feeds
    same, alike = [], []
    for name, readers in free.items():
        feed = settings.feeds[name]
        same_readers = audience & readers or (has_left and not audience and not readers)
        if not same_readers or old.model != _model(feed):
            continue
        if old.interests is None or old.interests == _interests(feed):
            same.append(name)
        elif has_left and (not feed.topic or old.interests & _interests(feed)):
            alike.append(name)
    return same or alike


def _heirs_with_new_tokens(
    old: StoredFeed, stranded: Mapping[str, str], settings: Settings, free: Iterable[str]
) -> list[str]:
    """A new token hides that the readers are the same, so taste and a thread left waiting must do.

    `stranded` holds the kinds of the removed accounts that have posts waiting. Only public ones
    count: a new webhook or mailbox may be somebody else's.
    """
    kinds = {stranded[key] for key in old.account_keys & stranded.keys()}
    public = {
        name for name, each in settings.channels.items() if each.is_public and each.kind in kinds
    }
    return [
        name
        for name in free
        if old.name not in settings.feeds
        and public.intersection((feed := settings.feeds[name]).channels)
        and old.model == _model(feed)
        and old.interests in (None, _interests(feed))
    ]


def _model(feed: FeedSettings) -> str:
    return "topic" if feed.topic else feed.model


def _audience(accounts: Iterable[Account]) -> set[str]:
    return {address for each in accounts if each.kind != CONSOLE for address in each.addresses}


def _interests(feed: FeedSettings) -> frozenset[str]:
    """What tells two feeds of one model, or two topics, apart."""
    topic = feed.topic
    words = (*topic.keywords, *topic.examples, topic.description) if topic else feed.categories
    return frozenset(fingerprint(each) for each in words if each)


def _curators(settings: Settings, old: str, new: str) -> list[tuple[str, str]]:
    """Thumbs are kept under the feed's name. A curator who shares it keeps their picks."""
    pair = (old, new) if settings.feeds[new].topic else (thumbs_apart(old), thumbs_apart(new))
    others = {*settings.curators, *(feed.model for feed in settings.feeds.values())}
    return [] if others.intersection(pair) else [pair]
