"""A mail that waits belongs to its recipient, whichever channel the config moves them to."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from brundage.store.accounts import Account, stored_accounts
from brundage.store.database import Transaction
from brundage.store.outbox import OPEN, NewPost, Post, State, add_posts, change, find_posts

# A mail under review is planned afresh when it is approved.
_WAITING = (*OPEN, State.REJECTED, State.EXPIRED)
# What a mail takes along to another channel.
_PROGRESS = ("state", "detail", "due_at", "expired_at", "checked", "key", "remote_id", "sent_at")


def follow_moved_recipients(
    tx: Transaction, stored: Mapping[str, Account], configured: Iterable[Account]
) -> set[str]:
    """Call it before `stored` is brought up to date. Returns the accounts that were given mail."""
    before = {key: each.addresses for key, each in stored.items() if each.kind == "email"}
    after = {each.key: each.addresses for each in configured if each.kind == "email"}
    given: set[str] = set()
    if before and before != after:
        for edition_id in {p.edition_id for p in find_posts(tx, channel=before, states=_WAITING)}:
            mails = find_posts(tx, edition_id=edition_id, channel=before, for_update=True)
            given |= _share_out(tx, {mail.channel: mail for mail in mails}, before, after)
    return given


def has_other_recipients_now(tx: Transaction, account: Account) -> bool:
    """Then its mails may wait for someone whom this worker's config does not know."""
    if account.kind != "email":
        return False
    return stored_accounts(tx)[account.key].addresses != account.addresses


def _share_out(
    tx: Transaction,
    mails: dict[str, Post],
    before: Mapping[str, frozenset[str]],
    after: Mapping[str, frozenset[str]],
) -> set[str]:
    """One edition's mails. Each address that waits is left in just one, and `reached` in others."""
    unsent = {key: mail for key, mail in mails.items() if mail.state in _WAITING}
    waiting = {
        address: mail
        for key, mail in unsent.items()
        for address in before[key].difference(mail.reached or ())
    }
    shares: dict[str, set[str]] = {}
    for address, mail in waiting.items():
        homes = (key for key in (mail.channel, *after) if address in after.get(key, ()))
        shares.setdefault(next(homes, mail.channel), set()).add(address)
    meant_for = {
        address for key, mail in mails.items() for address in before[key].union(mail.reached or ())
    }
    for key in unsent.keys() | shares.keys():
        share, addresses = shares.get(key, set()), after.get(key) or before[key]
        # A recipient who is new to the config gets what their channel has yet to send.
        reached = (addresses & meant_for if key in unsent else addresses) - share
        sources = [mails[key]] if key in unsent else []
        sources += [waiting[address] for address in sorted(share)]
        # If it may have reached any of them, it must be held for all.
        source = max(sources, key=lambda each: (bool(each.key), each.state in OPEN))
        mail = mails.get(key) or _new_mail(tx, key, source)
        reached |= set(mail.reached or ()) - share
        values = {name: getattr(source, name) for name in _PROGRESS}
        if addresses <= reached and mail in waiting.values():
            values |= {"state": State.SKIPPED, "detail": "no recipient waits for it any more"}
        values["reached"] = sorted(reached) or None
        if mail != replace(mail, **values):
            change(tx, mail, **values)
    return set(shares)


def _new_mail(tx: Transaction, key: str, like: Post) -> Post:
    add_posts(tx, like.edition_id, key, [NewPost(like.text)], like.state, like.due_at)
    return find_posts(tx, edition_id=like.edition_id, channel=key)[0]
