"""All that is stored under a feed's name, and moving it to another."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Column, delete, select, tuple_, update

from brundage.store.database import Transaction
from brundage.store.state import forget, recall, remember
from brundage.store.tables.editions import editions, entries
from brundage.store.tables.outbox import posts
from brundage.store.tables.picks import picks
from brundage.store.tables.reading import link_keys, mutes, rankings
from brundage.store.tables.state import state


@dataclass(frozen=True)
class StoredFeed:
    """A feed as of its latest editions. Release 0.1.0 kept no `interests`."""

    name: str
    model: str | None
    account_keys: frozenset[str]
    interests: frozenset[str] | None


def stored_feeds(tx: Transaction) -> list[StoredFeed]:
    """Those that have any edition."""
    feeds = []
    for name in tx.scalars(select(editions.c.feed).distinct()).all():
        latest = select(editions).filter_by(feed=name, kind="daily")
        latest = latest.order_by(editions.c.day.desc()).limit(1)
        model = tx.scalar(latest.with_only_columns(editions.c.model))
        last_posted = tx.scalar(latest.with_only_columns(editions.c.id).join(posts))
        keys = frozenset(tx.scalars(select(posts.c.channel).filter_by(edition_id=last_posted)))
        feeds.append(StoredFeed(name, model, keys, noted_interests(tx, name)))
    return feeds


def noted_interests(tx: Transaction, feed: str) -> frozenset[str] | None:
    noted = recall(tx, _interests_key(feed))
    return None if noted is None else frozenset(noted)


def note_interests(tx: Transaction, feed: str, interests: Collection[str]) -> None:
    remember(tx, _interests_key(feed), sorted(interests))


def rename_feed(tx: Transaction, old: str, new: str) -> None:
    """`new` must have no editions."""
    for table in (editions, entries):
        tx.execute(update(table).filter_by(feed=old).values(feed=new))
    tx.execute(delete(link_keys).filter_by(feed=new))
    tx.execute(update(link_keys).filter_by(feed=old).values(feed=new))
    for table in (mutes, rankings):
        _merge(tx, table.c.feed, old, new)
    prefix = f"feed.{old}."
    its_state = select(state).where(state.c.key.startswith(prefix, autoescape=True))
    for key, value in tx.execute(its_state).all():
        remember(tx, f"feed.{new}.{key.removeprefix(prefix)}", value)
        forget(tx, key)


def rename_curator(tx: Transaction, old: str, new: str) -> None:
    _merge(tx, picks.c.curator, old, new)


def _merge(tx: Transaction, name: Column[str], old: str, new: str) -> None:
    """Where both names have a row, the new name's is the later one, and stays."""
    rest = [column for column in name.table.primary_key if column is not name]
    taken = select(*rest).where(name == new).correlate(None)
    tx.execute(delete(name.table).where(name == old, tuple_(*rest).in_(taken)))
    tx.execute(update(name.table).where(name == old).values({name: new}))


def _interests_key(feed: str) -> str:
    return f"feed.{feed}.interests"
