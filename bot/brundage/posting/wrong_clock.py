"""Undoing what a clock that was ahead did to the outbox."""

from contextlib import suppress
from datetime import timedelta

from brundage.context import Context
from brundage.store.channels import CLOCK_SKEW, rewind_future_times
from brundage.store.database import Transaction
from brundage.store.editions import find_editions
from brundage.store.outbox import Post, PostChanged, State, change, expired_after


def expired_too_soon(context: Context, tx: Transaction) -> list[Post]:
    now, expiry = context.clock.now(), context.settings.outbox.expiry
    return [
        post
        for post in expired_after(tx, now + CLOCK_SKEW)
        if post.due_at - CLOCK_SKEW <= now <= expiry(post.due_at)
    ]


def undo_future_times(context: Context, tx: Transaction) -> None:
    now = context.clock.now()
    for post in expired_too_soon(context, tx):
        with suppress(PostChanged):
            state = State.UNKNOWN if post.key else State.PENDING
            change(tx, post, state=state, detail="", expired_at=None)
    # If arXiv has listed a later day, it is the present clock that is wrong.
    if not find_editions(tx, kind="daily", first=now.date() + timedelta(days=2), limit=1):
        rewind_future_times(tx, now)
