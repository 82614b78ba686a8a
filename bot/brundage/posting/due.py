"""Whether a pass over the outbox is worth starting. Cheap enough to ask every few seconds."""

from datetime import datetime, timedelta

from brundage.context import Context
from brundage.posting.renames import configured_accounts
from brundage.posting.wrong_clock import expired_too_soon
from brundage.store.channels import channel_state
from brundage.store.outbox import OPEN, Post, State, channels_with_work, find_posts

# Time for a paused channel to be mended, or for an unreadable account to come back.
_STUCK_INTERVAL = timedelta(minutes=10)


def posts_are_due(context: Context, last_pass: datetime | None = None) -> bool:
    """`last_pass` is when the caller last ran `deliver`, if it has since it started."""
    now = context.clock.now()
    stuck_too = last_pass is None or abs(now - last_pass) >= _STUCK_INTERVAL
    with context.db.read() as tx:
        if expired_too_soon(context, tx):
            return True
        for key in channels_with_work(tx):
            state = channel_state(tx, key)
            if state.is_waiting(now):
                continue
            accounts = configured_accounts(tx, context.settings).values()
            can_send = any(account.key == key for account in accounts) and not state.paused
            waiting = find_posts(tx, channel=key, states=OPEN)
            # A post that was held during an outage is settled as soon as the outage ends.
            if stuck_too or (can_send and (state.trouble or _any_thread_unheld(waiting))):
                return True
    return False


def _any_thread_unheld(waiting: list[Post]) -> bool:
    held = {post.edition_id for post in waiting if post.state is State.HELD}
    return any(post.edition_id not in held for post in waiting)
