"""Posts on their way out."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, insert, select, update

from brundage.domain import Image
from brundage.store.database import Transaction
from brundage.store.tables.editions import editions
from brundage.store.tables.outbox import edition_images, posts


class State(StrEnum):
    REVIEW = "review"  # Its edition awaits approval.
    PENDING = "pending"
    SENDING = "sending"  # Leased to the worker that holds the channel's lock, if that one lives.
    UNKNOWN = "unknown"  # It may be out, and is looked up before it is sent again.
    HELD = "held"  # It may be out, and nobody can tell.
    RELEASED = "released"  # It was held, and the operator wants it sent.
    SENT = "sent"
    REJECTED = "rejected"
    EXPIRED = "expired"
    DROPPED = "dropped"
    SKIPPED = "skipped"


OPEN = (State.PENDING, State.SENDING, State.UNKNOWN, State.HELD, State.RELEASED)
UNSENT = (State.REVIEW, *OPEN, State.REJECTED, State.EXPIRED)


@dataclass(frozen=True)
class Post:
    """`version` grows with each change, so that nobody acts on a stale copy.

    `checked` says that the account was searched for its thread. `key` is set while an attempt may
    have reached the network, and `follows_id` is then the account's newest post before that.

    `channel` is the key of its account. `reached` holds the account's addresses that have it
    already. `shows` is empty if its thread is worded without it; in a chat, it holds the labels
    of the papers or buzzwords in this message.
    """

    id: int
    edition_id: int
    channel: str
    position: int
    text: str
    state: State
    detail: str
    version: int
    due_at: datetime
    checked: bool
    key: str | None
    follows_id: str | None
    remote_id: str | None
    sent_at: datetime | None
    shows: list[str] | None
    reached: list[str] | None
    expired_at: datetime | None


class PostChanged(Exception):
    """Somebody else changed the post first."""


@dataclass(frozen=True)
class NewPost:
    text: str
    shows: list[str] | None = None
    reached: list[str] | None = None


def add_posts(
    tx: Transaction,
    edition_id: int,
    channel: str,
    thread: Sequence[NewPost],
    state: State,
    now: datetime,
) -> None:
    shared = {"edition_id": edition_id, "channel": channel, "state": state.value, "due_at": now}
    shared |= {"detail": "", "version": 0, "checked": False}
    if rows := [shared | asdict(post) | {"position": n} for n, post in enumerate(thread)]:
        tx.execute(insert(posts), rows)


def delete_unapproved_posts(tx: Transaction, edition_id: int) -> None:
    tx.execute(delete(posts).where(posts.c.edition_id == edition_id, posts.c.state == State.REVIEW))


def change(tx: Transaction, post: Post, **values: Any) -> Post:
    """Every change is conditional, and so of two workers that claim a post one wins."""
    values["version"] = post.version + 1
    unchanged = update(posts).where(posts.c.id == post.id, posts.c.version == post.version)
    if tx.execute(unchanged, values).rowcount != 1:
        raise PostChanged
    return replace(post, **values)


def find_posts(
    tx: Transaction,
    *,
    ids: Collection[int] | None = None,
    edition_id: int | None = None,
    channel: str | Collection[str] | None = None,
    states: Collection[State] | None = None,
    limit: int | None = None,
    for_update: bool = False,
) -> list[Post]:
    """In the order of sending. A limit keeps the newest.

    With `for_update`, nobody else changes them until this write transaction ends.
    """
    conditions: list[ColumnElement[bool]] = []
    if ids is not None:
        conditions.append(posts.c.id.in_(ids))
    if edition_id is not None:
        conditions.append(posts.c.edition_id == edition_id)
    if channel is not None:
        conditions.append(posts.c.channel.in_([channel] if isinstance(channel, str) else channel))
    if states is not None:
        conditions.append(posts.c.state.in_(states))
    order = (posts.c.edition_id.desc(), posts.c.channel.desc(), posts.c.position.desc())
    query = select(posts).where(*conditions).order_by(*order).limit(limit)
    rows = tx.execute(query.with_for_update() if for_update else query).all()
    return [Post(**{**row._asdict(), "state": State(row.state)}) for row in reversed(rows)]


def edition_labels(tx: Transaction, ids: Collection[int]) -> dict[int, tuple[str, str, date]]:
    """Each edition's feed, kind and day."""
    query = select(editions.c.id, editions.c.feed, editions.c.kind, editions.c.day)
    rows = tx.execute(query.where(editions.c.id.in_(ids)))
    return {row.id: (row.feed, row.kind, row.day) for row in rows}


def channels_with_work(tx: Transaction) -> list[str]:
    return sorted(tx.scalars(select(posts.c.channel).where(posts.c.state.in_(OPEN)).distinct()))


def expired_after(tx: Transaction, moment: datetime) -> list[Post]:
    query = select(posts.c.id).where(posts.c.state == State.EXPIRED, posts.c.expired_at > moment)
    return find_posts(tx, ids=tx.scalars(query).all())


def newest_remote_id(tx: Transaction, channel: str) -> str | None:
    """The last post that this database itself sent to the channel."""
    query = select(posts.c.remote_id).where(
        posts.c.channel == channel, posts.c.sent_at.is_not(None), posts.c.remote_id.is_not(None)
    )
    remote_id: str | None = tx.scalar(
        query.order_by(posts.c.sent_at.desc(), posts.c.id.desc()).limit(1)
    )
    return remote_id


def was_found_out(tx: Transaction, edition_id: int) -> bool:
    """Whether some account had posts of the edition that this database never sent."""
    found = posts.c.remote_id.is_not(None) & posts.c.sent_at.is_(None)
    return bool(tx.scalar(select(exists().where(posts.c.edition_id == edition_id, found))))


def known_remote_ids(tx: Transaction, channel: str, among: Collection[str]) -> set[str]:
    query = select(posts.c.remote_id).where(posts.c.channel == channel)
    return set(tx.scalars(query.where(posts.c.remote_id.in_(among))))


def add_image(tx: Transaction, edition_id: int, image: Image) -> None:
    row = {"edition_id": edition_id, "png": image.png, "alt_text": image.alt_text}
    tx.execute(insert(edition_images), row)


def get_image(tx: Transaction, edition_id: int) -> Image | None:
    query = select(edition_images.c.png, edition_images.c.alt_text)
    row = tx.execute(query.where(edition_images.c.edition_id == edition_id)).first()
    return Image(*row) if row else None
