"""Whom each curator follows. A network's library is imported only to open one of its accounts."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from brundage.config.channels import BlueskySettings, MastodonSettings, XSettings
from brundage.config.curators import CuratorSettings
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.picks.accounts.base import Account, OwnAccounts, SyncError, bluesky_profile
from brundage.scoring.shipped import DEFAULT_MODEL
from brundage.store.state import recall, remember

if TYPE_CHECKING:
    from brundage.picks.accounts.x import XReader

# The rest of the month's cap is kept for posting.
_SHARE_OF_CAP_FOR_READING = 0.8


@dataclass(frozen=True)
class Followed:
    """`label` is safe to show. `key` tells accounts apart without holding a feed's secret."""

    label: str
    key: str
    open: Callable[[], Account]


def followed_curators(settings: Settings) -> dict[str, CuratorSettings]:
    """The curators that follow anyone, the default one included."""
    curators = dict(settings.curators)
    default = curators.get(DEFAULT_MODEL, CuratorSettings())
    in_use = any(feed.model == DEFAULT_MODEL and not feed.topic for feed in settings.feeds.values())
    if in_use and default.daily_papers is None:
        curators[DEFAULT_MODEL] = default.model_copy(update={"daily_papers": True})
    return {name: curator for name, curator in curators.items() if curator.follows_anyone}


def followed_accounts(context: Context, curator: CuratorSettings) -> Iterator[Followed]:
    kinds: list[tuple[str, Sequence[str], Callable[[Context, CuratorSettings, str], Account]]] = [
        ("Daily Papers", [curator.daily_papers_url] if curator.daily_papers else [], _daily_papers),
        ("Mastodon", curator.mastodon, _mastodon),
        ("Bluesky", curator.bluesky, _bluesky),
        ("X", curator.x, _x),
        ("Feed", curator.feeds, _feed),
        (
            "Zotero",
            [curator.zotero_library or "library"] if curator.follows_zotero else [],
            _zotero,
        ),
    ]
    for kind, addresses, opener in kinds:
        for number, address in enumerate(addresses, 1):
            # Any part of a feed's address but its host may be the key to a private feed.
            name = f"{number} at {_host(address)}" if kind == "Feed" else _without_login(address)
            opening = partial(opener, context, curator, address)
            yield Followed(f"{kind} {name}", _digest(f"{kind} {address}"), opening)


def _zotero(context: Context, curator: CuratorSettings, _: str) -> Account:
    from brundage.picks.accounts.zotero import ZoteroLibrary

    return ZoteroLibrary(curator, context.clock)


def _daily_papers(context: Context, curator: CuratorSettings, _: str) -> Account:
    from brundage.picks.accounts.daily_papers import DailyPapers

    return DailyPapers(curator, context.clock)


def _mastodon(context: Context, curator: CuratorSettings, profile: str) -> Account:
    from brundage.picks.accounts.mastodon import MastodonAccount

    tokens = (
        channel.access_token.get_secret_value()
        for channel in context.settings.channels.values()
        if isinstance(channel, MastodonSettings)
        and channel.url.lower().rstrip("/") == profile.partition("/@")[0]
    )
    own = OwnAccounts(_own_on_mastodon(context))
    return MastodonAccount(profile, next(tokens, None), curator, own, context.clock)


def _bluesky(context: Context, curator: CuratorSettings, handle: str) -> Account:
    from brundage.picks.accounts.bluesky import BlueskyAccount

    return BlueskyAccount(handle, curator, OwnAccounts(_own_on_bluesky(context)), context.clock)


def _x(context: Context, curator: CuratorSettings, name: str) -> Account:
    from brundage.picks.accounts.x import XAccount

    readers = [
        _x_reader(context, channel_name, channel)
        for channel_name, channel in context.settings.channels.items()
        if isinstance(channel, XSettings)
    ]
    if not readers:
        raise SyncError('reading X needs the keys of a channel with kind = "x". Add one')
    own = (
        _own_profile(context, reader.channel.access_token.get_secret_value(), reader.own_profile)
        for reader in readers
    )
    return XAccount(name, readers[0], curator, OwnAccounts(own))


def _feed(context: Context, curator: CuratorSettings, url: str) -> Account:
    from brundage.picks.accounts.feed import Feed

    # Mastodon and Bluesky offer each account's posts as a feed.
    own = OwnAccounts([*_own_on_mastodon(context), *_own_on_bluesky(context)])
    return Feed(url, curator, own, context.clock)


def _x_reader(context: Context, name: str, channel: XSettings) -> "XReader":
    from brundage.picks.accounts.x import XReader
    from brundage.posting.accounts import MonthlyBudget
    from brundage.posting.channels.base import Paused
    from brundage.posting.channels.x import x_client

    budget = MonthlyBudget(context, name, channel.monthly_cap * _SHARE_OF_CAP_FOR_READING)

    def charge(dollars: float) -> None:
        try:
            budget.charge(dollars)
        except Paused:
            raise SyncError(
                f"reading stops at {_SHARE_OF_CAP_FOR_READING:.0%} of channels.{name}.monthly_cap. "
                "It goes on next month, or if you raise the cap"
            ) from None

    return XReader(x_client(channel), channel, charge, budget.refund, context.clock)


def _own_on_mastodon(context: Context) -> Iterator[str]:
    for channel in context.settings.channels.values():
        if isinstance(channel, MastodonSettings):
            from brundage.picks.accounts.mastodon import own_profile

            token = channel.url + channel.access_token.get_secret_value()
            yield _own_profile(context, token, partial(own_profile, channel, context.clock))


def _own_on_bluesky(context: Context) -> Iterator[str]:
    for channel in context.settings.channels.values():
        if isinstance(channel, BlueskySettings):
            yield bluesky_profile(channel.handle)


def _own_profile(context: Context, token: str, ask: Callable[[], str]) -> str:
    """Whose token this is. The network is asked once."""
    key = f"sync.own.{_digest(token)}"
    with context.db.read() as tx:
        if known := recall(tx, key):
            return str(known)
    try:
        profile = ask()
    except SyncError as error:
        raise SyncError(f"the bot's own account, to be left out, is unknown: {error}") from None
    with context.db.write() as tx:
        remember(tx, key, profile)
    return profile


def _host(address: str) -> str:
    return urlsplit(address).netloc.rpartition("@")[2]


def _without_login(address: str) -> str:
    return _host(address) + urlsplit(address).path


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
