"""Each configured channel, joined to the login and the budget that the database keeps for it."""

import hashlib
from dataclasses import dataclass
from typing import Any

from pydantic import SecretStr

from brundage.channels.base import Channel, Paused
from brundage.channels.console import Console
from brundage.config.channels import (
    BlueskySettings,
    ConsoleSettings,
    EmailSettings,
    MastodonSettings,
    XSettings,
)
from brundage.jobs.context import Context
from brundage.store.channels import load_login, save_login, spend, spent


def open_channel(context: Context, name: str) -> Channel:
    """A network's library is imported only when that network is used."""
    match settings := context.settings.all_channels[name]:
        case ConsoleSettings():
            return Console(context.console)
        case MastodonSettings():
            from brundage.channels.mastodon import MastodonChannel

            return MastodonChannel(settings, context.clock)
        case XSettings():
            from brundage.channels.x import XChannel

            logins = StoredLogins.of(context, name, settings.url, settings.access_token)
            budget = MonthlyBudget(context, name, settings.monthly_cap)
            return XChannel(settings, context.clock, logins, budget)
        case BlueskySettings():
            from brundage.channels.bluesky import BlueskyChannel

            account = f"{settings.url} {settings.handle}"
            logins = StoredLogins.of(context, name, account, settings.password)
            return BlueskyChannel(settings, context.clock, logins)
        case EmailSettings():
            from brundage.channels.email import EmailChannel

            return EmailChannel(settings, context.clock)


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
            return load_login(tx, self.channel, self.fingerprint)

    def save(self, login: dict[str, Any]) -> None:
        with self.context.db.write() as tx:
            save_login(tx, self.channel, self.fingerprint, login)


class MonthlyBudget:
    """The spending cap of one X channel, shared by all workers and by reads for curators."""

    def __init__(self, context: Context, channel: str, cap: float) -> None:
        self.context, self.channel, self.cap = context, channel, cap
        self._month_charged = self._month()

    def spent(self) -> float:
        with self.context.db.read() as tx:
            return spent(tx, self.channel, self._month())

    def charge(self, dollars: float) -> None:
        self._month_charged = self._month()
        if not self._book(dollars):
            raise Paused(
                f"the monthly spending cap of ${self.cap:.2f} is reached (${self.spent():.2f} "
                f"spent); raise channels.{self.channel}.monthly_cap, or wait for next month"
            )

    def refund(self, dollars: float) -> None:
        if dollars > 0:
            self._book(-dollars)

    def _book(self, dollars: float) -> bool:
        with self.context.db.write() as tx:
            return spend(tx, self.channel, self._month_charged, dollars, self.cap)

    def _month(self) -> str:
        return f"{self.context.clock.now():%Y-%m}"
