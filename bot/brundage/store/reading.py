"""A feed's link key, its mutes, and the order of each day's papers."""

import secrets
from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from sqlalchemy import delete, select

from brundage.store.database import Transaction, put, upsert
from brundage.store.tables.editions import editions
from brundage.store.tables.reading import link_keys, mutes, rankings

_KEY_BYTES = 32


class Mute(NamedTuple):
    kind: Literal["author", "phrase"]
    text: str


def link_key(tx: Transaction, feed: str) -> bytes | None:
    key: bytes | None = tx.scalar(select(link_keys.c.key).where(link_keys.c.feed == feed))
    return key


def ensure_link_key(tx: Transaction, feed: str) -> bytes:
    """The feed's key, which is made now if it has none."""
    new = upsert(tx, link_keys).values(feed=feed, key=secrets.token_bytes(_KEY_BYTES))
    kept = new.on_conflict_do_update(index_elements=[link_keys.c.feed], set_={"feed": feed})
    key: bytes = tx.execute(kept.returning(link_keys.c.key)).scalar_one()
    return key


def revoke_links(tx: Transaction, feed: str) -> None:
    tx.execute(delete(link_keys).where(link_keys.c.feed == feed))


def mutes_of(tx: Transaction, feed: str) -> list[Mute]:
    query = select(mutes.c.kind, mutes.c.text).where(mutes.c.feed == feed)
    return sorted(Mute(*row) for row in tx.execute(query))


def add_mute(tx: Transaction, feed: str, mute: Mute) -> None:
    put(tx, mutes, feed=feed, **mute._asdict())


def remove_mute(tx: Transaction, feed: str, mute: Mute) -> None:
    tx.execute(delete(mutes).filter_by(feed=feed, **mute._asdict()))


def save_ranking(tx: Transaction, feed: str, day: date, paper_ids: Sequence[str]) -> None:
    put(tx, rankings, feed=feed, day=day, paper_ids=" ".join(paper_ids))


def ranking_of(tx: Transaction, feed: str, day: date) -> list[str]:
    """Empty for an edition of release 0.1.0."""
    return (tx.scalar(select(rankings.c.paper_ids).filter_by(feed=feed, day=day)) or "").split()


def released_days(tx: Transaction, feed: str) -> dict[date, int]:
    """The id of each daily edition that awaits no approval, newest first."""
    query = select(editions.c.day, editions.c.id).filter_by(
        feed=feed, kind="daily", awaiting_approval=False
    )
    return dict(tx.execute(query.order_by(editions.c.day.desc())).all())
