"""What was posted belongs to the account, however the feeds and channels are renamed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from brundage.config.feeds import CONSOLE
from brundage.config.settings import Settings
from brundage.domain import DailyEdition, Edition, WeeklyEdition
from brundage.posting.identity import match_accounts
from brundage.posting.moved_recipients import follow_moved_recipients
from brundage.store.accounts import (
    Account,
    Served,
    move_posts,
    save_account,
    served_by_other_feeds,
    served_on,
    stored_accounts,
)
from brundage.store.channels import channel_state, save_channel_state
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.editions import find_editions
from brundage.store.outbox import (
    OPEN,
    UNSENT,
    PostChanged,
    State,
    change,
    edition_labels,
    find_posts,
)


def configured_accounts(tx: Transaction, settings: Settings) -> dict[str, Account]:
    """By the names of their channels."""
    return match_accounts(settings.all_channels, stored_accounts(tx).values())


def all_accounts(tx: Transaction, settings: Settings) -> dict[str, Account]:
    """By their keys, with those that have left the config."""
    configured = configured_accounts(tx, settings).values()
    return stored_accounts(tx) | {account.key: account for account in configured}


def register_accounts(
    tx: Transaction, settings: Settings, names: Iterable[str] = ()
) -> dict[str, Account]:
    """Store the accounts of these channels, and bring those that are stored up to date."""
    lock_until_commit(tx, "accounts")
    stored, configured = stored_accounts(tx), configured_accounts(tx, settings)
    wanted = {configured[name].key for name in names} | stored.keys()
    wanted |= follow_moved_recipients(tx, stored, configured.values())
    for account in configured.values():
        if account.key in wanted and account != stored.get(account.key):
            save_account(tx, account)
    return configured


def former_names(tx: Transaction, settings: Settings, feed: str) -> list[str]:
    """The feeds that have left the config, and posted where this one does."""
    ours = settings.feeds[feed]
    addresses = _addresses_of(feed, settings, configured_accounts(tx, settings))
    accounts = all_accounts(tx, settings)
    names = set()
    for served in served_by_other_feeds(tx, list(settings.feeds)):
        if not (account := accounts.get(served.account_key)):
            continue
        same_taste = served.model == ("topic" if ours.topic else ours.model)
        if account.addresses & addresses and (same_taste or account.kind != CONSOLE):
            names.add(served.feed)
    return sorted(names)


def present_name(tx: Transaction, settings: Settings, feed: str, edition_id: int) -> str:
    """The edition's own feed or, if that has left the config, the one that took its accounts."""
    if feed in settings.feeds:
        return feed
    keys = {post.channel for post in find_posts(tx, edition_id=edition_id)}
    names = {name for name, each in configured_accounts(tx, settings).items() if each.key in keys}
    heirs = (name for name, each in settings.feeds.items() if names.intersection(each.channels))
    return next(heirs, feed)


def addresses_served(tx: Transaction, settings: Settings, edition: Edition) -> set[str]:
    """Those that have, or will have, this edition's day or week from another feed.

    Feeds may share an account, and then each posts its own papers there. So a day counts only if
    it came from a feed that posts there no longer.
    """
    accounts, configured = all_accounts(tx, settings), configured_accounts(tx, settings)
    ours = _addresses_of(edition.feed, settings, configured)
    served: set[str] = set()
    for other in served_on(
        tx, "daily" if isinstance(edition, DailyEdition) else "weekly", edition.day
    ):
        account = accounts.get(other.account_key)
        if other.feed == edition.feed or not account or (ours and not ours & account.addresses):
            continue
        is_same = _is_same_news(tx, edition, other)
        if is_same and isinstance(edition, WeeklyEdition):
            served |= account.addresses
        elif is_same or account.kind != CONSOLE:
            served |= account.addresses - _addresses_of(other.feed, settings, configured)
    return served


def heirs_of(tx: Transaction, settings: Settings, old: Account) -> dict[int, Account]:
    """Who takes over each unfinished thread of an account that has left the config, by edition.

    It is a channel of the same kind, with the old one's name or in the same feed. That may be the
    same account with a new token or webhook.
    """
    unsent = find_posts(tx, channel=old.key, states=UNSENT)
    waiting = {post.edition_id for post in unsent if post.state in OPEN}
    alike = [each for each in configured_accounts(tx, settings).values() if each.kind == old.kind]
    heirs = {}
    for edition_id, (feed, *_) in edition_labels(tx, {post.edition_id for post in unsent}).items():
        names = [old.name]
        if edition_id in waiting and feed in settings.feeds:
            names += settings.feeds[feed].channels
        has_it = {post.channel for post in find_posts(tx, edition_id=edition_id)}
        free = {each.name: each for each in alike if each.key not in has_it}
        if name := next((name for name in names if name in free), None):
            heirs[edition_id] = free[name]
    return heirs


def hand_over(tx: Transaction, settings: Settings, old: Account) -> None:
    for edition_id, heir in heirs_of(tx, settings, old).items():
        register_accounts(tx, settings, [heir.name])
        posts = find_posts(tx, edition_id=edition_id, channel=old.key)
        if _has_day_from_successor(tx, settings, heir, edition_id):
            for post in posts:
                if post.state in UNSENT:
                    change(tx, post, state=State.SKIPPED, detail="another feed has taken over")
            continue
        if settings.all_channels[heir.name].is_public and any(p.state in OPEN for p in posts):
            # Reading the account back will show whether it has the start of the thread.
            unsent = {"state": State.PENDING, "key": None, "remote_id": None, "sent_at": None}
            for post in posts:
                change(tx, post, checked=False, **(unsent if post.state is State.SENT else {}))
        move_posts(tx, edition_id, old, heir)


def put_in_doubt(tx: Transaction, account: Account) -> None:
    """It may be posted to with another token, so it must be read again before it is sent to."""
    lock_until_commit(tx, "accounts")
    if (state := channel_state(tx, account.key)).known_since:
        save_channel_state(tx, replace(state, known_since=None))
    for post in find_posts(tx, channel=account.key, states=OPEN):
        if post.checked and post.state not in (State.HELD, State.RELEASED):
            with suppress(PostChanged):
                change(tx, post, checked=False)


def _has_day_from_successor(
    tx: Transaction, settings: Settings, heir: Account, edition_id: int
) -> bool:
    """A feed that was renamed along with a change of token makes its latest edition again."""
    feed, kind, day = edition_labels(tx, [edition_id])[edition_id]
    return any(
        other.account_key == heir.key and not {feed, other.feed} <= settings.feeds.keys()
        # Or two editions could each be skipped for the sake of the other.
        for other in served_on(tx, kind, day, with_skipped=False)
    )


def _addresses_of(feed: str, settings: Settings, configured: dict[str, Account]) -> set[str]:
    names = settings.feeds[feed].channels if feed in settings.feeds else ()
    return {address for name in names for address in configured[name].addresses}


def _is_same_news(tx: Transaction, edition: Edition, other: Served) -> bool:
    """A day by the same model, or a week of the same categories."""
    if isinstance(edition, DailyEdition):
        return edition.model == other.model
    weeks = find_editions(tx, feed=other.feed, kind="weekly", first=edition.day, last=edition.day)
    return any(
        isinstance(week := stored.edition, WeeklyEdition)
        and set(week.categories) == set(edition.categories)
        and set(week.never_categories) == set(edition.never_categories)
        for stored in weeks
    )
