"""Dividing a catch-up, some of whose days may have gone out from a database that is lost."""

from collections.abc import Sequence
from contextlib import closing
from datetime import date

from brundage.config.feeds import CONSOLE
from brundage.context import Context
from brundage.domain import DailyEdition, Entry, Paper, Verdict
from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import ChannelError
from brundage.posting.compose import compose
from brundage.posting.deliver import channel_lock
from brundage.posting.read_back import ReadBack, first_posted_at
from brundage.posting.recognise import has_opening
from brundage.posting.renames import configured_accounts
from brundage.store.accounts import Account
from brundage.store.channels import channel_state, restored_at

# Each may be a thread of its own, or a mail that is held for the operator.
_MOST_DAYS_APART = 5


def days_that_end_an_edition(context: Context, feed: str, days: Sequence[date]) -> set[date]:
    """Those of the due `days` that have a thread already, and so stay out of the catch-up.

    Their editions are made as they were, and delivery finds them on the account. If no account can
    say, each day before a restore is kept apart.
    """
    with context.db.read() as tx:
        configured, restored = configured_accounts(tx, context.settings), restored_at(tx)
    accounts = [configured[name] for name in context.settings.feeds[feed].channels]
    accounts = [account for account in accounts if account.kind != CONSOLE]
    if len(days) < 2 or not accounts:
        return set()
    answers = [_days_on_account(context, account, feed, days) for account in accounts]
    if any(answer is not None for answer in answers):
        return {day for answer in answers for day in answer or ()}
    doubtful = [day for day in days if restored and first_posted_at(day) <= restored]
    return set(doubtful[-_MOST_DAYS_APART:])


def _days_on_account(
    context: Context, account: Account, feed: str, days: Sequence[date]
) -> list[date] | None:
    """None if it cannot be read."""
    with (
        closing(open_channel(context, account.name)) as channel,
        context.db.waiting_for(channel_lock(account.key), context.clock.sleep),
    ):
        with context.db.read() as tx:
            if channel_state(tx, account.key).is_waiting(context.clock.now()):
                return None
        try:
            form = channel.connect()
            seen = ReadBack(context, account.key, channel).unrecorded_since(
                first_posted_at(days[0])
            )
        except ChannelError:
            return None

    def opening_marks(day: date) -> tuple[str, ...]:
        any_paper = Entry(Paper("", day, ""), 0, Verdict.PASSED)
        edition = DailyEdition(feed, day, day, 1, "", None, (any_paper,))
        return compose(edition, context.settings, account.name, form)[0].marks

    return [day for day in days if has_opening(opening_marks(day), seen)]
