"""The accounts that posts belong to, whatever the config calls them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement, select, update

from brundage.store.database import Transaction, put
from brundage.store.outbox import State
from brundage.store.tables.editions import editions
from brundage.store.tables.outbox import accounts, posts


@dataclass(frozen=True)
class Account:
    """Where a channel's posts arrive: an account, a chat or some mailboxes.

    `key` never changes, and is the `channel` of its posts. `name` is the latest that the config
    gave it. `addresses` are fingerprints; release 0.1.0 kept none.
    """

    key: str
    name: str
    kind: str
    addresses: frozenset[str]


@dataclass(frozen=True)
class Served:
    """A feed has had posts for an account. A week's buzzwords have no `model`."""

    feed: str
    model: str | None
    account_key: str


def stored_accounts(tx: Transaction) -> dict[str, Account]:
    return {
        row.channel: Account(row.channel, row.name, row.kind, frozenset(row.addresses.split()))
        for row in tx.execute(select(accounts).order_by(accounts.c.channel))
    }


def save_account(tx: Transaction, account: Account) -> None:
    addresses = " ".join(sorted(account.addresses))
    put(
        tx, accounts, channel=account.key, name=account.name, kind=account.kind, addresses=addresses
    )


def served_by_other_feeds(tx: Transaction, feeds: Collection[str]) -> list[Served]:
    """With daily editions, at any time."""
    return _served(tx, editions.c.kind == "daily", editions.c.feed.not_in(feeds))


def served_on(tx: Transaction, kind: str, day: date, *, with_skipped: bool = True) -> list[Served]:
    conditions = [editions.c.kind == kind, editions.c.first_day <= day, editions.c.day >= day]
    if not with_skipped:
        conditions.append(posts.c.state != State.SKIPPED)
    return _served(tx, *conditions)


def _served(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Served]:
    query = select(editions.c.feed, editions.c.model, posts.c.channel).join_from(editions, posts)
    return [Served(*row) for row in tx.execute(query.where(*conditions).distinct())]


def move_posts(tx: Transaction, edition_id: int, old: Account, new: Account) -> None:
    thread = update(posts).where(posts.c.edition_id == edition_id, posts.c.channel == old.key)
    tx.execute(thread.values(channel=new.key, follows_id=None))
