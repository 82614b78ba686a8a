"""When to go through the outbox again."""

from datetime import datetime, timedelta

from brundage.context import Context
from brundage.posting.due import posts_are_due
from brundage.service.pause import Pause
from brundage.store.outbox import OPEN, State, find_posts

_LONGEST_WAIT = timedelta(minutes=10)


class Retries:
    """At the start, and then ever less often for as long as the waiting posts stay as they are.

    While posts keep changing, some process is sending them, and there is no call for another.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: set[tuple[int, State]] | None = None
        self._first_wait = timedelta(seconds=context.settings.service.retry_seconds)
        self._pause = Pause(context.clock.now())
        self._last_pass: datetime | None = None

    def take_turn(self) -> bool:
        """Whether a pass is due. If so, the next is put off."""
        now = self._context.clock.now()
        with self._context.db.read() as tx:
            waiting = {(post.id, post.state) for post in find_posts(tx, states=OPEN)}
        if self._waiting is not None and self._waiting != waiting:
            self._pause = Pause(now, self._first_wait)
        self._waiting = waiting
        if self._last_pass and self._last_pass > now:
            self._last_pass = None  # The clock was set back.
        if self._pause.holds_at(now) or not posts_are_due(self._context, self._last_pass):
            return False
        wait = min(2 * max(self._pause.length, self._first_wait), _LONGEST_WAIT)
        self._last_pass, self._pause = now, Pause(now, wait)
        return True
