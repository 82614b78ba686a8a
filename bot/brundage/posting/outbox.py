"""What the operator can see of the outbox, and do to its posts."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from brundage.context import Context
from brundage.errors import BrundageError, InputError
from brundage.posting.deliver import channel_lock
from brundage.posting.renames import all_accounts, configured_accounts
from brundage.store.channels import channel_state, save_channel_state
from brundage.store.database import Transaction
from brundage.store.editions import is_turned_down
from brundage.store.outbox import OPEN, Post, PostChanged, State, change, edition_labels, find_posts


@dataclass(frozen=True)
class Listed:
    post: Post
    channel: str
    feed: str
    kind: str
    day: date


@dataclass(frozen=True)
class Choice:
    """Posts by number, or the unsent ones of an edition, of a channel, or of all channels."""

    ids: Sequence[int] = ()
    edition_id: int | None = None
    channel: str | None = None
    everything: bool = False


def list_posts(
    context: Context, states: Collection[State] | None, channel: str | None, limit: int
) -> list[Listed]:
    with context.db.read() as tx:
        names = _names(context, tx)
        posts = find_posts(
            tx, channel=_keys_named(context, tx, channel), states=states, limit=limit
        )
        labels = edition_labels(tx, {post.edition_id for post in posts})
    return [
        Listed(post, names.get(post.channel, post.channel), *labels[post.edition_id])
        for post in posts
    ]


def channel_notes(context: Context) -> list[str]:
    """Why channels are not sending."""
    with context.db.read() as tx:
        accounts = configured_accounts(tx, context.settings)
        states = {name: channel_state(tx, account.key) for name, account in accounts.items()}
    return [
        f"Channel {name}{' is paused' if state.paused else ''}: {state.trouble}."
        for name, state in states.items()
        if state.trouble
    ]


def retry(context: Context, choice: Choice) -> int:
    """Queue posts again. A held one is looked up if it can be, and otherwise sent regardless."""
    usual = (State.HELD, State.REJECTED, State.EXPIRED, State.PENDING, State.UNKNOWN)
    named_only = (State.DROPPED, State.SKIPPED, State.RELEASED, State.SENDING)
    with _editing(context, choice, usual, named_only, "retried") as (tx, posts):
        for post in posts:
            values: dict[str, Any] = {"due_at": context.clock.now(), "detail": ""}
            if post.state in (State.HELD, State.RELEASED):
                values |= {"state": State.RELEASED, "checked": True}
            elif post.state is State.SKIPPED:
                values |= {"state": State.PENDING, "checked": True}
            else:
                values["state"] = State.UNKNOWN if post.key else State.PENDING
            change(tx, post, **values)
        for post in posts:
            if post.state is State.HELD and not post.checked:
                _mark_thread_checked(tx, post)
    return len(posts)


def drop(context: Context, choice: Choice) -> int:
    """Give up on posts. The rest of each thread goes on without them."""
    usual = (*OPEN, State.REJECTED, State.EXPIRED)
    with _editing(context, choice, usual, (), "dropped") as (tx, posts):
        for post in posts:
            change(tx, post, state=State.DROPPED, detail="dropped by the operator")
        for key in {post.channel for post in posts}:
            if not find_posts(tx, channel=key, states=OPEN, limit=1):
                save_channel_state(tx, replace(channel_state(tx, key), paused=False, trouble=""))
    return len(posts)


def _mark_thread_checked(tx: Transaction, held: Post) -> None:
    """The whole thread was in doubt, and the operator says that it never went out."""
    for post in find_posts(tx, edition_id=held.edition_id, channel=held.channel, states=OPEN):
        if not post.checked:
            change(tx, post, checked=True)


@contextmanager
def _editing(
    context: Context,
    choice: Choice,
    usual: Collection[State],
    named_only: Collection[State],
    done: str,
) -> Iterator[tuple[Transaction, list[Post]]]:
    """All of the chosen posts change, or none."""
    posts = _chosen(context, choice, usual)
    with context.db.read() as tx:
        turned_down = {each for each in {p.edition_id for p in posts} if is_turned_down(tx, each)}
    with ExitStack() as locks:
        for post in posts:
            if post.state is State.REVIEW:
                raise InputError(
                    f"Post {post.id} awaits approval: run `brundage outbox approve "
                    f"{post.edition_id}`, with --drop and its arXiv id for each paper to leave out."
                )
            if post.edition_id in turned_down:
                raise InputError(f"Post {post.id} cannot be {done}: its edition was not approved.")
            if post.state not in (*usual, *named_only):
                raise InputError(f"Post {post.id} was {post.state}, so it cannot be {done}.")
        for post in {post.channel: post for post in posts if post.state is State.SENDING}.values():
            if not locks.enter_context(context.db.exclusive(channel_lock(post.channel))):
                raise BrundageError(f"A worker is sending post {post.id}. Try again in a moment.")
        try:
            with context.db.write() as tx:
                yield tx, posts
        except PostChanged:
            raise BrundageError(
                "A worker was quicker, and nothing was changed. Look again."
            ) from None


def _chosen(context: Context, choice: Choice, usual: Collection[State]) -> list[Post]:
    if choice == Choice():
        raise InputError(
            "Name posts by the numbers in `brundage outbox list`, or give --edition, --channel "
            "or --all."
        )
    with context.db.read() as tx:
        if (edition_id := choice.edition_id) and not edition_labels(tx, [edition_id]):
            raise InputError(
                f"There is no edition {edition_id}. `brundage outbox list` shows them."
            )
        posts = find_posts(
            tx,
            ids=choice.ids or None,
            edition_id=choice.edition_id,
            channel=_keys_named(context, tx, choice.channel),
            states=None if choice.ids else usual,
        )
    if missing := set(choice.ids) - {post.id for post in posts}:
        raise InputError(f"There is no post {min(missing)}. `brundage outbox list` shows them.")
    return posts


def _names(context: Context, tx: Transaction) -> dict[str, str]:
    return {key: account.name for key, account in all_accounts(tx, context.settings).items()}


def _keys_named(context: Context, tx: Transaction, channel: str | None) -> list[str] | None:
    """A mistyped name is an error, and not an empty outbox."""
    if channel is None:
        return None
    if keys := [key for key, name in _names(context, tx).items() if name == channel]:
        return keys
    raise InputError(f"No channel is named {channel}.")
