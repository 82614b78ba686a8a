"""Sending one thread to one channel, so that no post is repeated or lost.

The caller holds the channel's lock. So a post that is still marked `sending` was leased to a
worker that has died, and its outcome is unknown.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from brundage.context import Context
from brundage.domain import DailyEdition, Image
from brundage.errors import Interrupted
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Duplicate,
    OutcomeUnknown,
    Outgoing,
    ParentGone,
    Paused,
    RateLimited,
    Rejected,
    TryLater,
)
from brundage.posting.chat_layout import excerpt
from brundage.posting.compose import compose
from brundage.posting.format import Format
from brundage.posting.messages import Message
from brundage.posting.moved_recipients import has_other_recipients_now
from brundage.posting.private_links import links_for
from brundage.posting.read_back import CannotTell, ReadBack
from brundage.posting.renames import present_name
from brundage.posting.report import DeliveryProblem, DeliveryReport
from brundage.posting.unwanted import with_unwanted_withdrawn
from brundage.store.accounts import Account
from brundage.store.channels import save_refused_addresses
from brundage.store.editions import StoredEdition, get_edition
from brundage.store.outbox import (
    OPEN,
    Post,
    State,
    change,
    find_posts,
    get_image,
    newest_remote_id,
)
from brundage.text.cleaning import counted

log = logging.getLogger(__name__)


@dataclass
class _Thread:
    """`posts` and `messages` are both indexed by position."""

    stored: StoredEdition
    image: Image | None
    posts: list[Post]
    messages: list[Message]

    @property
    def open_posts(self) -> list[Post]:
        return [post for post in self.posts if post.state in OPEN]

    @property
    def public_posts(self) -> list[Post]:
        return [post for post in self.posts if post.remote_id]

    def has_lost_its_papers(self, post: Post) -> bool:
        """An opening, or a message that holds the edition, goes out while any paper is left."""
        if paper := self.messages[post.position].paper:
            return paper.withdrawn
        edition = self.stored.edition
        if not isinstance(edition, DailyEdition):
            return False
        return all(entry.paper.withdrawn for entry in edition.chosen)


class Courier:
    def __init__(
        self, context: Context, account: Account, channel: Channel, report: DeliveryReport
    ):
        self.context, self.channel, self.report = context, channel, report
        self.account, self.name, self.key = account, account.name, account.key
        self.read_back = ReadBack(context, account.key, channel)

    @cached_property
    def form(self) -> Format:
        return self.channel.connect()

    def send_thread(self, edition_id: int) -> None:
        """Goes on until the thread is done or a post is held. A `ChannelError` ends the pass."""
        self._stop_if_asked()
        thread = self._load(edition_id)
        if not all(post.checked for post in thread.open_posts):
            if not self._skip_what_is_out(thread):
                return
            thread.messages = self._compose(thread.stored, thread.posts)
        while waiting := thread.open_posts:
            self._stop_if_asked()
            if not self._advance(thread, waiting[0]):
                return

    def _load(self, edition_id: int) -> _Thread:
        with self.context.db.read() as tx:
            stored, image = get_edition(tx, edition_id), get_image(tx, edition_id)
            posts = find_posts(tx, edition_id=edition_id, channel=self.key)
            assert stored, "a foreign key keeps every post's edition"
            feed = present_name(tx, self.context.settings, stored.edition.feed, edition_id)
            edition = replace(stored.edition, feed=feed)
            edition = with_unwanted_withdrawn(tx, self.context.settings, edition)
        stored = replace(stored, edition=edition)
        return _Thread(stored, image, posts, self._compose(stored, posts))

    def _compose(self, stored: StoredEdition, posts: list[Post]) -> list[Message]:
        """Afresh, for the server's own limit and for wording that was mended meanwhile."""
        edition, settings = stored.edition, self.context.settings
        messages = compose(edition, settings, self.name, self.form)
        if len(messages) == 1 and posts[0].shows:
            whole, total = messages[0], len(posts)
            return [excerpt(whole, post.shows or (), post.position + 1, total) for post in posts]
        if len(messages) != len(posts):
            raise Paused("its kind changed while posts were waiting; drop them from the outbox")
        kept = [post.position for post in posts if post.shows != []]
        if isinstance(edition, DailyEdition) and len(kept) < len(posts):
            # The rest are numbered without the papers that the account had from another thread.
            papers = [messages[position].paper for position in kept]
            entries = tuple(entry for entry in edition.chosen if entry.paper in papers)
            shorter = compose(replace(edition, entries=entries), settings, self.name, self.form)
            for position, message in zip(kept, shorter, strict=False):
                messages[position] = message
        return messages

    def _skip_what_is_out(self, thread: _Thread) -> bool:
        """Search the account for posts of this thread that the database does not know."""
        known = {post.position: post.remote_id for post in thread.posts if post.remote_id}
        try:
            found = self.read_back.thread(thread.stored, thread.messages, known)
        except CannotTell as error:
            self._hold(thread, thread.open_posts[0], str(error))
            return False
        waiting = len(thread.open_posts)
        is_new_thread = not (found.out or 0 in found.covered or thread.posts[0].key)
        with self.context.db.write() as tx:
            for post in thread.open_posts:
                values: dict[str, Any] = {}
                if post.position in found.out:
                    values = {"state": State.SENT, "remote_id": found.out[post.position]}
                elif post.position in found.covered:
                    values = {"state": State.SKIPPED}
                    if is_new_thread and thread.messages[post.position].paper:
                        values["shows"] = []
                if values:
                    values["detail"] = "the account already had it"
                thread.posts[post.position] = change(tx, post, checked=True, **values)
        if out := waiting - len(thread.open_posts):
            log.info("Not sent again: %s that %s already has.", counted(out, "post"), self.name)
        return True

    def _advance(self, thread: _Thread, post: Post) -> bool:
        """Take a post one step further. False if its thread must wait."""
        if post.key:
            try:
                if self._found(thread, post):
                    return True
            except ChannelError as error:
                if post.state is not State.RELEASED or isinstance(error, RateLimited):
                    return self._cannot_tell(thread, post, error)
        if self.context.settings.outbox.expiry(post.due_at) < self.context.clock.now():
            return False
        if thread.has_lost_its_papers(post):
            detail = "its papers were withdrawn, rejected or muted"
            self._update(thread, post, state=State.SKIPPED, detail=detail)
            return True
        return self._attempt(thread, post)

    def _attempt(self, thread: _Thread, before: Post) -> bool:
        post = self._claim(thread, before)
        try:
            remote_id = self.channel.send(self._outgoing(thread, post))
        except OutcomeUnknown as error:
            return self._look_up_unknown(thread, post, error, first_attempt=not before.key)
        except ParentGone:
            self._update(thread, thread.public_posts[-1], remote_id=None, detail="deleted since")
            self._update(thread, post, state=State.PENDING, key=before.key)
        except Rejected as error:
            self._reject(thread, post, error, key=before.key)
        except TryLater as error:
            state = State.UNKNOWN if before.key else State.PENDING
            state = State.RELEASED if before.state is State.RELEASED else state
            self._update(thread, post, state=state, key=before.key, detail=str(error))
            raise
        else:
            self._sent(thread, post, remote_id)
        return True

    def _claim(self, thread: _Thread, post: Post) -> Post:
        """Commit the lease, and all that a look-up will need, before anything is sent."""
        self.context.db.confirm_locks()
        with self.context.db.write() as tx:
            if has_other_recipients_now(tx, self.account):
                raise TryLater("another worker's config gives it other recipients")
            thread.posts[post.position] = change(
                tx,
                post,
                state=State.SENDING,
                text=thread.messages[post.position].text,
                key=post.key or self.channel.new_key(self.context.clock.now()),
                follows_id=post.follows_id if post.key else newest_remote_id(tx, self.key),
            )
        return thread.posts[post.position]

    def _outgoing(self, thread: _Thread, post: Post) -> Outgoing:
        assert post.key, "only a claimed post goes out"
        above = thread.public_posts if self.form.threaded else []
        return Outgoing(
            replace(thread.messages[post.position], text=post.text),
            post.key,
            thread.image if post.position == 0 else None,
            parent_id=above[-1].remote_id if above else None,
            root_id=above[0].remote_id if above else None,
            private_links=links_for(self.context, thread.stored.edition, self.name),
            reached=frozenset(post.reached or ()),
            note_reached=partial(self._note_reached, thread, post.position),
            note_refused=self._note_refused,
        )

    def _note_refused(self, addresses: Iterable[str]) -> None:
        with self.context.db.write() as tx:
            save_refused_addresses(tx, self.key, addresses)

    def _note_reached(self, thread: _Thread, position: int, addresses: Iterable[str]) -> None:
        post = thread.posts[position]
        self._update(thread, post, reached=sorted({*(post.reached or ()), *addresses}))

    def _look_up_unknown(
        self, thread: _Thread, post: Post, error: OutcomeUnknown, first_attempt: bool
    ) -> bool:
        post = self._update(thread, post, state=State.UNKNOWN, detail=str(error))
        try:
            if self._found(thread, post):
                return True
        except ChannelError as failure:
            return self._cannot_tell(thread, post, failure)
        if not isinstance(error, Duplicate):
            # The server may still be at work on it, so the next pass looks once more.
            raise error
        if first_attempt:
            self._reject(thread, post, error, key=None)
            return True
        self._hold(thread, post, f"{error}, but the account does not show it")
        return False

    def _found(self, thread: _Thread, post: Post) -> bool:
        outgoing = self._outgoing(thread, post)
        if remote_id := self.read_back.post(thread.stored, outgoing, post.follows_id):
            self._sent(thread, post, remote_id)
        return remote_id is not None

    def _cannot_tell(self, thread: _Thread, post: Post, error: ChannelError) -> bool:
        if isinstance(error, RateLimited | Paused):
            if post.state is State.SENDING:
                self._update(thread, post, state=State.UNKNOWN)
            raise error
        self._hold(thread, post, f"it may have gone out, and {error}")
        if isinstance(error, TryLater):
            raise error
        return False

    def _sent(self, thread: _Thread, post: Post, remote_id: str) -> None:
        now = self.context.clock.now()
        self._update(thread, post, state=State.SENT, remote_id=remote_id, sent_at=now, detail="")
        self.report.sent += 1

    def _reject(self, thread: _Thread, post: Post, error: ChannelError, key: str | None) -> None:
        self._update(thread, post, state=State.REJECTED, detail=str(error), key=key)
        self.report.problems.append(
            DeliveryProblem(self.name, f"post {post.id} was rejected: {error}.")
        )

    def _hold(self, thread: _Thread, post: Post, why: str) -> None:
        if (post.state, post.detail) != (State.HELD, why):
            self._update(thread, post, state=State.HELD, detail=why)

    def _update(self, thread: _Thread, post: Post, **values: Any) -> Post:
        with self.context.db.write() as tx:
            thread.posts[post.position] = change(tx, thread.posts[post.position], **values)
        return thread.posts[post.position]

    def _stop_if_asked(self) -> None:
        if self.context.clock.stopping.is_set():
            raise Interrupted("Stopped on request.")
