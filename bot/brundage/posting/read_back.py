"""Asking an account what it already has."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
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
from brundage.store.channels import channel_state, restored_at, save_channel_state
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
    def __init__(self, context: Context, name: str, channel: Channel) -> None:
        self.context, self.name, self.channel = context, name, channel

    def post(self, stored: StoredEdition, post: Outgoing, follows_id: str | None) -> str | None:
        """The id of a post whose outcome was unknown, if it did go out."""
        if self.channel.finds_by_key:
            return self.channel.find(post.key)
        seen = self._unrecorded_posts(stored.created_at, follows_id)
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
            state, restored = channel_state(tx, self.name), restored_at(tx)
            newest = newest_remote_id(tx, self.name)
        after_restore = restored is not None and earliest <= restored
        in_doubt = after_restore or state.known_since is None or earliest < state.known_since
        try:
            seen = self._unrecorded_posts(earliest, None if in_doubt else newest)
        except (RateLimited, Paused):
            raise
        except ChannelError as error:
            if isinstance(error, Unreadable) and after_restore:
                raise CannotTell(f"it may have gone out before the restore, and {error}") from None
            if in_doubt:
                self._require_no_doubt(stored, error, is_first=newest is None)
            return Recognised(known, set())
        found = recognise(messages, known, seen)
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

    def _unrecorded_posts(self, since: datetime, after_id: str | None) -> list[Seen]:
        """The account's posts that the outbox has no record of, oldest first."""
        seen = list(islice(self.channel.history(since - _MARGIN, after_id), MOST_POSTS_READ))
        if not seen:
            return []
        with self.context.db.read() as tx:
            known = known_remote_ids(tx, self.name, [post.id for post in seen])
        return [post for post in reversed(seen) if post.id not in known]


def _earliest(stored: StoredEdition) -> datetime:
    """When any installation could first have posted some of this edition."""
    edition = stored.edition
    day = (
        edition.day + _MONDAY_TO_FRIDAY if isinstance(edition, WeeklyEdition) else edition.first_day
    )
    # A day's listing is announced at 20:00 Eastern the evening before: midnight UTC, or later.
    return min(datetime.combine(day, time(), UTC), stored.created_at)
