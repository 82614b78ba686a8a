"""Telling which stored account a configured channel is."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from itertools import count, product

from brundage.config.channels import ChannelSettings
from brundage.store.accounts import Account

_FINGERPRINT_BYTES = 6


@cache
def fingerprint(address: str) -> str:
    """Backups hold these, and an address may be private, or be a token."""
    return hashlib.sha256(address.encode()).digest()[:_FINGERPRINT_BYTES].hex()


def match_accounts(
    channels: Mapping[str, ChannelSettings], stored: Collection[Account]
) -> dict[str, Account]:
    """Each channel's account, by the channel's name. One that matches none gets a new key."""
    configured = {name: _as_configured(name, settings) for name, settings in channels.items()}
    keys = {
        old.name: old.key
        for old in stored
        if replace(old, key=old.name) == configured.get(old.name)
    }
    changed = [new for new in configured.values() if new.name not in keys]
    pairs = sorted(product(changed, stored), key=lambda pair: _likeness(*pair), reverse=True)
    for new, old in pairs:
        if any(_likeness(new, old)) and new.name not in keys and old.key not in keys.values():
            keys[new.name] = old.key
    taken = {old.key for old in stored}
    return {
        new.name: replace(new, key=keys.get(new.name) or _free_key(new.name, taken))
        for new in configured.values()
    }


def _as_configured(name: str, settings: ChannelSettings) -> Account:
    addresses = settings.addresses() or [f"{settings.kind} {name}"]
    return Account(name, name, settings.kind, frozenset(map(fingerprint, addresses)))


def _likeness(new: Account, old: Account) -> tuple[bool, ...]:
    """The strongest evidence first. Where no addresses were kept, the name or kind must do."""
    same, overlap = new.addresses == old.addresses, bool(new.addresses & old.addresses)
    same_name, unknown = new.name == old.name, not old.addresses
    return (
        same,
        overlap and same_name,
        overlap,
        unknown and same_name,
        unknown and new.kind == old.kind,
    )


def _free_key(name: str, taken: Collection[str]) -> str:
    # No name in a config can hold a tilde.
    numbered = (f"{name}~{number}" for number in count(2))
    return name if name not in taken else next(key for key in numbered if key not in taken)
