"""The channels' part of the status."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from brundage.context import Context
from brundage.posting.identity import fingerprint
from brundage.posting.renames import all_accounts, configured_accounts, heirs_of
from brundage.posting.report import stranded
from brundage.service.status.report import ChannelFacts, Condition, Finding
from brundage.store.accounts import Account
from brundage.store.channels import ChannelSummary, channel_summaries, refused_addresses
from brundage.store.database import Transaction
from brundage.store.outbox import OPEN, Post, State, channels_with_work, find_posts
from brundage.text.cleaning import counted

# A post that never went out is news for this long after it was given up.
_LOSS_IS_NEWS = timedelta(days=3)
_MOST_LOSSES_READ = 500


def channel_status(context: Context) -> tuple[list[ChannelFacts], list[Finding]]:
    """Of the channels that some feed posts to, or for which posts wait."""
    settings, facts, findings = context.settings, [], []
    with context.db.read() as tx:
        configured, accounts = configured_accounts(tx, settings), all_accounts(tx, settings)
        keys = [configured[name].key for name in settings.used_channels] + channels_with_work(tx)
        lost = find_posts(tx, states=(State.REJECTED, State.EXPIRED), limit=_MOST_LOSSES_READ)
        keys += [post.channel for post in lost]
        for key, summary in channel_summaries(tx, keys).items():
            account, name = accounts[key], accounts[key].name
            if account in configured.values():
                facts.append(_facts(name, summary))
                found = [*_delivery_findings(context, name, summary)]
                found += _refusal_findings(context, name, refused_addresses(tx, key))
            else:
                found = [*_stranded_findings(context, tx, account, summary)]
            found += _loss_findings(context, name, [post for post in lost if post.channel == key])
            findings += [replace(finding, about=f"channel {name}") for finding in found]
    return facts, findings


def _stranded_findings(
    context: Context, tx: Transaction, account: Account, summary: ChannelSummary
) -> Iterator[Finding]:
    heirs = heirs_of(tx, context.settings, account)
    waiting = find_posts(tx, channel=account.key, states=OPEN)
    if left := [post for post in waiting if post.edition_id not in heirs]:
        message = f"Channel {account.name}: {stranded(account.name, len(left))}"
        yield Finding(Condition.CHANNEL_PAUSED, f"channel {account.name}", message)
    else:
        # Until the next pass shows otherwise, the new settings have mended nothing.
        yield from _delivery_findings(context, account.name, summary)


def _facts(name: str, summary: ChannelSummary) -> ChannelFacts:
    return ChannelFacts(
        name,
        summary.state.paused,
        summary.state.trouble,
        summary.pending,
        held=summary.counts[State.HELD],
        sent=summary.counts[State.SENT],
        last_sent=summary.last_sent,
    )


def _delivery_findings(context: Context, name: str, summary: ChannelSummary) -> Iterator[Finding]:
    subject, why = f"channel {name}", summary.state.trouble.rstrip(".")
    if held := summary.counts[State.HELD]:
        message = (
            f"Channel {name} holds {counted(held, 'post')} that may have gone out already. "
            "See `brundage outbox list`, then retry or drop."
        )
        yield Finding(Condition.POSTS_HELD, f"held posts on {name}", message)
    if summary.state.paused:
        yield Finding(Condition.CHANNEL_PAUSED, subject, f"Channel {name} is paused: {why}.")
    elif summary.pending and (since := summary.oldest_pending) and (why or not held):
        waiting = (
            f"Channel {name} has had {counted(summary.pending, 'post')} waiting since "
            f"{since:%Y-%m-%d %H:%M} UTC{f': {why}' if why else ''}."
        )
        if since + timedelta(hours=context.settings.alerts.stalled_hours) <= context.clock.now():
            yield Finding(Condition.CHANNEL_STALLED, subject, waiting)
        elif why:
            yield Finding(Condition.CHANNEL_RETRYING, subject, waiting)


def _refusal_findings(context: Context, name: str, refused: set[str]) -> Iterator[Finding]:
    addresses = context.settings.channels[name].addresses() if refused else []
    if left_out := [address for address in addresses if fingerprint(address) in refused]:
        message = (
            f"Channel {name} does not reach {', '.join(left_out)}: the mail server refuses for "
            "good. `brundage doctor` shows its answer. Mend its recipients."
        )
        yield Finding(Condition.RECIPIENT_REFUSED, f"refused recipients on {name}", message)


def _loss_findings(context: Context, name: str, lost: list[Post]) -> Iterator[Finding]:
    oldest = context.clock.now() - _LOSS_IS_NEWS
    expiry = context.settings.outbox.expiry
    if recent := [
        post
        for post in lost
        if (expiry(post.due_at) if post.state is State.EXPIRED else post.due_at) > oldest
    ]:
        message = (
            f"Channel {name} lost {counted(len(recent), 'post')} lately ({recent[-1].detail}). "
            "See `brundage outbox list`, then retry or drop."
        )
        yield Finding(Condition.POSTS_LOST, f"lost posts on {name}", message)
