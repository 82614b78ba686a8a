"""Each configured channel, joined to the login and the budget that the database keeps for it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Any

from pydantic import SecretStr

from brundage.config.channels import (
    XSettings,
)
from brundage.config.settings import Settings
from brundage.context import Context
from brundage.posting.channels.base import Channel, Paused
from brundage.posting.identity import fingerprint
from brundage.posting.renames import configured_accounts
from brundage.store.channels import book, load_login, month_of, save_login, spenders, spent
from brundage.store.database import Transaction, lock_until_commit
from brundage.store.state import recall, remember


def open_channel(context: Context, name: str) -> Channel:
    """A network's module, and so its library, is imported only when that network is used."""
    settings = context.settings.all_channels[name]
    module = import_module(f"brundage.posting.channels.{settings.kind}")
    channel: Channel = module.CHANNEL(settings, _Resources(context, name))
    return channel


class _Resources:
    def __init__(self, context: Context, channel: str) -> None:
        self._context, self._channel = context, channel
        self.clock, self.console = context.clock, context.console

    def logins(self, account: str, secret: SecretStr) -> "StoredLogins":
        return StoredLogins.of(self._context, self._channel, account, secret)

    def notes(self, address: str) -> "StoredNotes":
        return StoredNotes(self._context, f"outbox.notes.{fingerprint(address)}")

    def budget(self, monthly_cap: float) -> "MonthlyBudget":
        return MonthlyBudget(self._context, self._channel, monthly_cap)


@dataclass(frozen=True)
class StoredLogins:
    context: Context
    channel: str
    fingerprint: str

    @classmethod
    def of(cls, context: Context, channel: str, account: str, secret: SecretStr) -> "StoredLogins":
        password = secret.get_secret_value().encode()
        digest = hashlib.pbkdf2_hmac("sha256", password, account.encode(), 1000)
        # Enough to notice new credentials, and too little to confirm a guess at them.
        return cls(context, channel, digest[:4].hex())

    def load(self) -> dict[str, Any]:
        with self.context.db.read() as tx:
            return load_login(tx, self.fingerprint)

    def save(self, value: dict[str, Any]) -> None:
        with self.context.db.write() as tx:
            save_login(tx, self.channel, self.fingerprint, value)


@dataclass(frozen=True)
class StoredNotes:
    context: Context
    key: str

    def load(self) -> dict[str, Any]:
        with self.context.db.read() as tx:
            return recall(tx, self.key) or {}

    def save(self, value: dict[str, Any]) -> None:
        with self.context.db.write() as tx:
            remember(tx, self.key, value)


class MonthlyBudget:
    """The spending cap of an X channel, shared by all workers and by reads for curators.

    X bills an app, so the app's other channels count too, as does one that was renamed or removed.
    """

    def __init__(self, context: Context, channel: str, cap: float) -> None:
        self.context, self.channel, self.cap = context, channel, cap
        self._charged_at = context.clock.now()
        apps = x_apps(context.settings)
        with context.db.read() as tx:
            accounts = configured_accounts(tx, context.settings)
        self._key = accounts[channel].key
        self._of_other_apps = {accounts[name].key for name in apps if apps[name] != apps[channel]}

    def spent(self) -> float:
        with self.context.db.read() as tx:
            return self._spent(tx, month_of(self.context.clock.now()))

    def charge(self, dollars: float) -> None:
        self._charged_at = self.context.clock.now()
        with self.context.db.write() as tx:
            lock_until_commit(tx, "spending")
            so_far = self._spent(tx, month_of(self._charged_at))
            if dollars and round(so_far + dollars, 6) > self.cap:
                raise Paused(
                    f"the monthly spending cap of ${self.cap:.2f} is reached (${so_far:.2f} "
                    f"spent); raise channels.{self.channel}.monthly_cap, or wait for next month"
                )
            book(tx, self._key, month_of(self._charged_at), dollars)

    def refund(self, dollars: float) -> None:
        if dollars > 0:
            self.record(-dollars, self._charged_at)

    def record(self, dollars: float, at: datetime) -> None:
        with self.context.db.write() as tx:
            book(tx, self._key, month_of(at), dollars)

    def _spent(self, tx: Transaction, month: str) -> float:
        return sum(spent(tx, name, month) for name in spenders(tx, month) - self._of_other_apps)


def x_apps(settings: Settings) -> dict[str, tuple[str, SecretStr]]:
    """The app that pays for each X channel."""
    return {
        name: (channel.url, channel.api_key)
        for name, channel in settings.channels.items()
        if isinstance(channel, XSettings)
    }
