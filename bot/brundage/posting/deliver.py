"""One pass over the outbox: every channel sends what it can, each in a thread of its own."""

import logging
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from brundage.context import Context
from brundage.errors import BrundageError, Interrupted
from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Paused,
    RateLimited,
    ThreadWaits,
)
from brundage.posting.courier import Courier
from brundage.posting.renames import (
    all_accounts,
    hand_over,
    heirs_of,
    put_in_doubt,
    register_accounts,
)
from brundage.posting.report import DeliveryProblem, DeliveryReport, stranded
from brundage.posting.twins import server_shared_with_twin
from brundage.posting.wrong_clock import undo_future_times
from brundage.store.accounts import Account, stored_accounts
from brundage.store.channels import channel_state, save_channel_state
from brundage.store.outbox import (
    OPEN,
    Post,
    PostChanged,
    State,
    change,
    channels_with_work,
    find_posts,
    newest_remote_id,
)
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)

# After a request to stop, a post in flight has this long. Later it is left for the next start.
_GRACE_SECONDS = 6
_POLL_SECONDS = 0.2
_HEAD_START_SECONDS = 3
_PATIENCE_SECONDS = 30


def channel_lock(key: str) -> str:
    return f"channel:{key}"


def deliver(context: Context) -> DeliveryReport:
    """Waits out no failure and no long rate limit: what is left stays for the next pass."""
    turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
    passes = [_Pass(context, *each, turns) for each in _accounts_with_work(context)]
    if passes:
        context.before_sending()
    last = [each for each in passes if each.must_go_last()]
    first = [each for each in passes if each not in last]
    for each in first:
        each.start()
    if last:
        _join(first, _HEAD_START_SECONDS)
    for each in last:
        each.start()
    _wait_for(passes, context.clock.stopping)
    for each in passes:
        if each.crash:
            raise each.crash
    return DeliveryReport(
        sum(each.report.sent for each in passes),
        [problem for each in passes for problem in each.report.problems],
    )


def _accounts_with_work(context: Context) -> list[tuple[Account, bool]]:
    """Each with whether it is configured, after allowing for a changed config or clock."""
    settings = context.settings
    with context.db.write() as tx:
        configured = {account.key for account in register_accounts(tx, settings).values()}
        undo_future_times(context, tx)
        removed = [each for each in stored_accounts(tx).values() if each.key not in configured]
        replaced = [account for account in removed if heirs_of(tx, settings, account)]
    for account in replaced:
        with context.db.exclusive(channel_lock(account.key)) as ours:
            if ours:
                with suppress(PostChanged), context.db.write() as tx:
                    hand_over(tx, settings, account)
    with context.db.write() as tx:
        for account in removed:
            put_in_doubt(tx, account)
        accounts = all_accounts(tx, settings)
        return [(accounts[key], key in configured) for key in channels_with_work(tx)]


def _wait_for(passes: list["_Pass"], stopping: threading.Event) -> None:
    for each in passes:
        while each.is_alive() and not stopping.is_set():
            each.join(_POLL_SECONDS)
    _join(passes, _GRACE_SECONDS)


def _join(passes: list["_Pass"], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for each in passes:
        each.join(max(deadline - time.monotonic(), 0))


class _Pass(threading.Thread):
    """One channel's part. A daemon, so that a server that hangs cannot keep the process alive."""

    def __init__(
        self, context: Context, account: Account, configured: bool, turns: dict[str, threading.Lock]
    ) -> None:
        super().__init__(name=f"deliver-{account.name}", daemon=True)
        self.context, self.account = context, account
        self.channel_name, self.key = account.name, account.key
        self.shared_server = server_shared_with_twin(context.settings, account.name)
        self.locks = [channel_lock(self.key)]
        if self.shared_server:
            self.locks.insert(0, f"server:{self.shared_server}")
        # Twins go one after the other, so that each can see what the other has posted.
        self.turn = turns[self.locks[0]]
        self.report = DeliveryReport()
        self.patience: float = _PATIENCE_SECONDS
        self.crash: BaseException | None = None
        # Opened before any pass starts: two threads that import one library can deadlock.
        self.channel = open_channel(context, account.name) if configured else None

    def must_go_last(self) -> bool:
        """A new database may replace a lost one, and a mailbox cannot say what it has had.

        So the first mail waits until the other channels have looked for its edition.
        """
        if not self.channel or self.channel.keeps_history:
            return False
        with self.context.db.read() as tx:
            return newest_remote_id(tx, self.key) is None

    def run(self) -> None:
        try:
            with self.turn, ExitStack() as held:
                if all(held.enter_context(self.context.db.exclusive(each)) for each in self.locks):
                    self._work()
                else:
                    log.info("Another worker is posting to %s.", self.channel_name)
        except Interrupted:
            pass
        except BaseException as error:
            self.crash = error
        if self.report.sent:
            fields = {"channel": self.channel_name, "sent": self.report.sent}
            sent = counted(self.report.sent, "post")
            log.info("Sent %s to %s.", sent, self.channel_name, extra=fields)

    def _work(self) -> None:
        self._expire(State.PENDING)
        if self.shared_server:
            with self.context.db.write() as tx:
                put_in_doubt(tx, self.account)
        if self.channel:
            with closing(self.channel):
                self._send_all(self.channel)
        elif waiting := self._open_posts():
            self._report(stranded(self.channel_name, len(waiting)))
        if left := self._expire(*OPEN):
            self._report_held(left)

    def _send_all(self, channel: Channel) -> None:
        now = self.context.clock.now()
        with self.context.db.read() as tx:
            before = channel_state(tx, self.key)
        if before.is_waiting(now):
            self._report(f"{before.trouble}. Its posts go out after that.")
            return
        courier = Courier(self.context, self.account, channel, self.report)
        error = self._threads(courier)
        with self.context.db.write() as tx:
            state = replace(
                channel_state(tx, self.key),
                paused=isinstance(error, Paused),
                trouble=str(error or ""),
                waiting_until=error.until if isinstance(error, RateLimited) else None,
                waiting_since=now if isinstance(error, RateLimited) else None,
            )
            if state != before:
                save_channel_state(tx, state)
        if error:
            pause = "paused: " if state.paused else ""
            self._report(f"{pause}{error}. Its posts wait for the next run.")

    def _threads(self, courier: Courier) -> BrundageError | None:
        """Oldest first, including any that are queued meanwhile. Returns what stopped them."""
        done: set[int] = set()
        trouble = None
        while waiting := {post.edition_id for post in self._open_posts()} - done:
            try:
                courier.send_thread(min(waiting))
            except PostChanged:
                continue  # The operator stepped in: read the thread again.
            except RateLimited as error:
                if not self._waited_out(error, courier.channel):
                    return error
                continue
            except ThreadWaits as error:
                trouble = error
            except ChannelError as error:
                return error
            done.add(min(waiting))
        return trouble

    def _waited_out(self, limit: RateLimited, channel: Channel) -> bool:
        """A run from cron has no next pass soon, so a chat's brief limits are sat out."""
        seconds = max((limit.until - self.context.clock.now()).total_seconds(), 1)
        self.patience -= seconds
        if not channel.has_brief_rate_limits or self.patience < 0:
            return False
        self.context.clock.sleep(seconds)
        return True

    def _open_posts(self) -> list[Post]:
        with self.context.db.read() as tx:
            return find_posts(tx, channel=self.key, states=OPEN)

    def _expire(self, *states: State) -> list[Post]:
        """Returns the open posts that remain."""
        outbox, now = self.context.settings.outbox, self.context.clock.now()
        hours, waiting = outbox.max_age_hours, self._open_posts()
        stale = [
            post for post in waiting if post.state in states and outbox.expiry(post.due_at) < now
        ]
        for post in stale:
            detail = f"not sent within {hours:g} hours" + (post.detail and f"; {post.detail}")
            with suppress(PostChanged), self.context.db.write() as tx:
                change(tx, post, state=State.EXPIRED, detail=detail, expired_at=now)
        if stale:
            self._report(
                f"{counted(len(stale), 'post')} expired after {hours:g} hours in the outbox. "
                "See `brundage outbox list`."
            )
        return [post for post in waiting if post not in stale]

    def _report_held(self, waiting: list[Post]) -> None:
        for post in waiting:
            if post.state is State.HELD:
                which = str(post.id)
                if not post.checked:
                    which = f"--edition {post.edition_id} --channel {self.channel_name}"
                self._report(
                    f"post {post.id} is held: {post.detail}. If it did not go out, "
                    f"run `brundage outbox retry {post.id}`; if it did, "
                    f"`brundage outbox drop {which}`."
                )

    def _report(self, cause: str) -> None:
        self.report.problems.append(DeliveryProblem(self.channel_name, cause))
