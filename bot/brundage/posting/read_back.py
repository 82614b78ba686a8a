"""Asking an account what it already has."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice

from brundage.context import Context
from brundage.domain import WeeklyEdition
from brundage.posting.channels.base import (
    Channel,
    ChannelError,
    Outgoing,
    Paused,
    RateLimited,
    Unreadable,
)
from brundage.posting.messages import Message
from brundage.posting.recognise import Recognised, Seen, find_sent, recognise
from brundage.store.channels import (
    ChannelState,
    channel_state,
    restored_at,
    save_channel_state,
    was_made_after_interruption,
)
from brundage.store.editions import StoredEdition
from brundage.store.outbox import known_remote_ids, newest_remote_id, was_found_out

# About six weeks of one feed. X charges for each.
MOST_POSTS_READ = 400
# For a server's clock that differs from ours.
_MARGIN = timedelta(hours=6)
_MONDAY_TO_FRIDAY = timedelta(4)


class CannotTell(Exception):
    """The thread may be out already, and the channel cannot say."""


class ReadBack:
    def __init__(self, context: Context, key: str, channel: Channel) -> None:
        self.context, self.key, self.channel = context, key, channel
        self._searched: tuple[datetime, list[Seen]] | None = None

    def post(self, stored: StoredEdition, post: Outgoing, follows_id: str | None) -> str | None:
        """The id of a post whose outcome was unknown, if it did go out."""
        if self.channel.finds_by_key:
            return self.channel.find(post.key)
        seen = self._unrecorded(self._history(_earliest(stored), follows_id))
        found = find_sent(post.message, post.parent_id, seen)
        return found.id if found else None

    def thread(
        self, stored: StoredEdition, messages: list[Message], known: dict[int, str]
    ) -> Recognised:
        """What the account has of a thread that this database has yet to send.

        A new or restored database may be behind the account. Then the search goes back to when the
        thread could first have gone out, and it must succeed. Otherwise only what came after our
        last post is read, which catches a database that was rolled back by other means.
        """
        now, earliest = self.context.clock.now(), _earliest(stored)
        with self.context.db.read() as tx:
            state, restored = channel_state(tx, self.key), restored_at(tx)
            newest = newest_remote_id(tx, self.key)
            if was_made_after_interruption(tx, stored.id):
                restored = None
        after_restore = restored is not None and earliest <= restored
        in_doubt = _is_in_doubt(earliest, state, restored)
        try:
            seen = self.unrecorded_since(earliest)
        except (RateLimited, Paused):
            raise
        except ChannelError as error:
            if isinstance(error, Unreadable) and after_restore:
                raise CannotTell(f"it may have gone out before the restore, and {error}") from None
            if in_doubt:
                self._require_no_doubt(stored, error, is_first=newest is None)
            return Recognised(known, set())
        found = recognise(messages, known, seen, after_restore)
        was_behind = found.out != known or bool(found.covered - known.keys())
        if was_behind or after_restore:
            booked_until = state.known_since or earliest
            self.channel.account_for([post for post in seen if post.at and post.at > booked_until])
        if was_behind or in_doubt:
            since = now if seen else earliest
            with self.context.db.write() as tx:
                save_channel_state(tx, replace(state, known_since=since))
        return found

    def _require_no_doubt(self, stored: StoredEdition, error: ChannelError, is_first: bool) -> None:
        """Raise unless a thread in doubt may go out although the account could not be read."""
        if not self.channel.keeps_history:
            # Only another channel can tell a lost database from a first run.
            with self.context.db.read() as tx:
                may_be_out = was_found_out(tx, stored.id)
        elif self.channel.is_unused():
            may_be_out = False
        elif isinstance(error, Unreadable):
            may_be_out = is_first
        else:
            raise error
        if may_be_out:
            raise CannotTell(f"it may have gone out from an earlier database, and {error}")

    def unrecorded_since(self, earliest: datetime) -> list[Seen]:
        """The account's posts that the outbox has no record of, oldest first."""
        with self.context.db.read() as tx:
            in_doubt = _is_in_doubt(earliest, channel_state(tx, self.key), restored_at(tx))
            newest = newest_remote_id(tx, self.key)
        if not in_doubt:
            return self._unrecorded(self._history(earliest, newest))
        # One search serves all the threads of a pass, since X charges for each post read.
        if not self._searched or earliest < self._searched[0]:
            self._searched = earliest, self._history(earliest, None)
        return self._unrecorded(self._searched[1])

    def _history(self, since: datetime, after_id: str | None) -> list[Seen]:
        return list(islice(self.channel.history(since - _MARGIN, after_id), MOST_POSTS_READ))

    def _unrecorded(self, seen: list[Seen]) -> list[Seen]:
        if not seen:
            return []
        with self.context.db.read() as tx:
            known = known_remote_ids(tx, self.key, [post.id for post in seen])
        return [post for post in reversed(seen) if post.id not in known]


def _earliest(stored: StoredEdition) -> datetime:
    """When any installation could first have posted some of this edition."""
    edition = stored.edition
    day = (
        edition.day + _MONDAY_TO_FRIDAY if isinstance(edition, WeeklyEdition) else edition.first_day
    )
    return min(first_posted_at(day), stored.created_at)


def first_posted_at(day: date) -> datetime:
    """A day's listing is announced at 20:00 Eastern the evening before: midnight UTC, or later."""
    return datetime.combine(day, time(), UTC)


def _is_in_doubt(earliest: datetime, state: ChannelState, restored: datetime | None) -> bool:
    """Whether posts from this time on may be missing from the database."""
    if restored is not None and earliest <= restored:
        return True
    return state.known_since is None or earliest < state.known_since
