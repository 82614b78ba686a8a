"""The `[channels.NAME]` sections."""

import re
from abc import abstractmethod
from email.utils import parseaddr
from typing import Annotated, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, field_validator, model_validator

from brundage.config.base import CommaSeparated, HttpUrl, Section, Text, http_url
from brundage.config.templates import Templates
from brundage.text import lengths

_PUBLIC_SCHEME = re.compile(r"(?i)mastodons?|toots?|bsky|bluesky|x|twitter|tweet|reddit")
_URL_PASSWORD = re.compile(r":[^:/@]+(?=@)")


def _token(secret: SecretStr) -> SecretStr:
    value = secret.get_secret_value().strip()
    if not re.fullmatch(r"[ -~]+", value):
        raise ValueError("must be one line of ASCII, copied whole from the network's settings")
    return SecretStr(value)


def _address(value: str) -> str:
    if not (value.isprintable() and re.fullmatch(r"[!-?A-~]+@[\w.-]+", parseaddr(value)[1], re.A)):
        raise ValueError("must be one address, as name@example.org or Name <name@example.org>")
    return value


Token = Annotated[SecretStr, AfterValidator(_token)]
Address = Annotated[Text, AfterValidator(_address)]
Timeout = Annotated[
    float, Field(gt=0, le=600, description="Seconds to wait for each answer from the server.")
]
Layout = Annotated[
    Literal["thread", "separate"],
    Field(description="thread: each post replies to the one before. separate: none is a reply."),
]
Dollars = Annotated[float, Field(ge=0, le=100_000)]


class _Channel(Section):
    is_public: ClassVar[bool] = True

    templates: Templates = Field(default_factory=Templates)

    @abstractmethod
    def addresses(self) -> list[str]:
        """Where its posts arrive, spelled alike whatever else in the config changes."""


def _server(url: str) -> str:
    return urlsplit(url).netloc.lower().removesuffix(":443")


class ConsoleSettings(_Channel):
    """Prints the thread."""

    is_public: ClassVar[bool] = False

    kind: Literal["console"] = Field("console", description="The kind of channel.")

    def addresses(self) -> list[str]:
        return []


class MastodonSettings(_Channel):
    """An account on Mastodon, or on a server with the same API."""

    kind: Literal["mastodon"] = Field("mastodon", description="The kind of channel.")
    url: HttpUrl = Field(description="The account's server.", examples=["https://example.social"])
    access_token: Token = Field(
        description="A token that may read accounts and statuses, and write statuses and media.",
        examples=["..."],
    )
    layout: Layout = "thread"
    timeout: Timeout = 30

    @model_validator(mode="after")
    def _templates_fit(self) -> Self:
        self.templates.check_room(lengths.mastodon_length, lengths.MASTODON_USUAL_LIMIT)
        return self

    @property
    def server(self) -> str:
        return _server(self.url)

    def addresses(self) -> list[str]:
        return [f"mastodon {self.server} {self.access_token.get_secret_value()}"]


class XSettings(_Channel):
    """An account on X, which charges for each post and read."""

    kind: Literal["x"] = Field("x", description="The kind of channel.")
    url: HttpUrl = Field("https://api.x.com", description="The address of the API.")
    api_key: Token = Field(description="The app's API key (consumer key).", examples=["..."])
    api_secret: Token = Field(description="The app's API key secret.", examples=["..."])
    access_token: Token = Field(
        description="The account's OAuth 1.0a token, with read and write permission.",
        examples=["..."],
    )
    access_token_secret: Token = Field(description="That token's secret.", examples=["..."])
    links: bool = Field(
        False, description="Link to papers and code, at link_post_price. Otherwise write arXiv:ID."
    )
    layout: Layout = "thread"
    monthly_cap: Dollars = Field(
        10,
        description="The most dollars to spend in a calendar month (UTC), with reads and the "
        "app's other channels included.",
    )
    post_price: Dollars = Field(0.015, description="Dollars for a post without a link.")
    link_post_price: Dollars = Field(0.2, description="Dollars for a post with a link.")
    read_price: Dollars = Field(0.005, description="Dollars for each post read.")
    user_read_price: Dollars = Field(0.01, description="Dollars for looking up an account.")
    alt_text_price: Dollars = Field(0.005, description="Dollars for an image's alt text.")
    timeout: Timeout = 30

    @model_validator(mode="after")
    def _templates_fit(self) -> Self:
        self.templates.check_room(lengths.x_length, lengths.X_LIMIT)
        return self

    def addresses(self) -> list[str]:
        # An OAuth 1.0a token starts with its user's id.
        token = self.access_token.get_secret_value()
        user_id = token.partition("-")[0]
        server = _server(self.url).replace("twitter.com", "x.com")
        return [f"x {server} {user_id if user_id.isdecimal() else token}"]


class BlueskySettings(_Channel):
    """An account on Bluesky."""

    kind: Literal["bluesky"] = Field("bluesky", description="The kind of channel.")
    url: HttpUrl = Field("https://bsky.social", description="The account's server (PDS).")
    handle: Annotated[Text, AfterValidator(lambda handle: handle.removeprefix("@"))] = Field(
        description="The account's handle.", examples=["papers.bsky.social"]
    )
    password: Token = Field(description="An app password of the account.", examples=["..."])
    layout: Layout = "thread"
    timeout: Timeout = 30

    @model_validator(mode="after")
    def _templates_fit(self) -> Self:
        self.templates.check_room(lengths.count_graphemes, lengths.BLUESKY_LIMIT)
        return self

    def addresses(self) -> list[str]:
        return [f"bluesky {_server(self.url)} {self.handle.lower()}"]


class EmailSettings(_Channel):
    """One message for each edition, by SMTP."""

    is_public: ClassVar[bool] = False

    kind: Literal["email"] = Field("email", description="The kind of channel.")
    url: str = Field(
        description="The mail server: smtp://HOST for STARTTLS (port 587), or smtps://HOST for "
        "TLS (port 465). Only a server on loopback with no login may go without TLS.",
        examples=["smtp://mail.example.org:587"],
    )
    username: Text | None = Field(
        None, description="The login, if the server wants one.", examples=["bot@example.org"]
    )
    password: Token | None = Field(None, description="The login's password.", examples=["..."])
    sender: Address = Field(description="The From address.", examples=["Papers <bot@example.org>"])
    recipients: Annotated[tuple[Address, ...], CommaSeparated] = Field(
        min_length=1,
        max_length=100,
        description="Who gets the message. They do not see each other's addresses.",
        examples=[["me@example.org"]],
    )
    timeout: Timeout = 30

    @field_validator("url")
    @classmethod
    def _smtp_url(cls, value: str) -> str:
        parts = urlsplit(value)
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname or parts.port == 0:
            raise ValueError("must be a URL that starts with smtp:// or smtps://")
        if "@" in parts.netloc:
            raise ValueError("must hold no login: set username and password instead")
        return value

    @model_validator(mode="after")
    def _whole_login(self) -> Self:
        if (self.username is None) != (self.password is None):
            raise ValueError("give both username and password, or neither")
        if self.username and not self.username.isascii():
            raise ValueError("username must be ASCII")
        return self

    def addresses(self) -> list[str]:
        return [parseaddr(recipient)[1].lower() for recipient in self.recipients]


class WebhookSettings(_Channel):
    is_public: ClassVar[bool] = False

    url: SecretStr
    timeout: Timeout = 30

    @field_validator("url")
    @classmethod
    def _web_url(cls, url: SecretStr) -> SecretStr:
        return SecretStr(http_url(_token(url).get_secret_value()))

    def addresses(self) -> list[str]:
        url = self.url.get_secret_value().replace("//discordapp.com/", "//discord.com/")
        return [url.rstrip("/")]


class SlackSettings(WebhookSettings):
    """A Slack channel: one message for each edition."""

    kind: Literal["slack"] = Field("slack", description="The kind of channel.")
    url: SecretStr = Field(
        description="The incoming webhook, which is a secret.",
        examples=["https://hooks.slack.com/services/..."],
    )


class DiscordSettings(WebhookSettings):
    """A Discord channel: one message for each edition."""

    kind: Literal["discord"] = Field("discord", description="The kind of channel.")
    url: SecretStr = Field(
        description="The webhook, which is a secret.",
        examples=["https://discord.com/api/webhooks/..."],
    )


class AppriseSettings(_Channel):
    """A chat on Telegram, Matrix, Teams, Feishu, ntfy or another service that Apprise knows."""

    is_public: ClassVar[bool] = False

    kind: Literal["apprise"] = Field("apprise", description="The kind of channel.")
    url: SecretStr = Field(
        description="One Apprise URL, which is a secret.", examples=["tgram://BOT_TOKEN/CHAT_ID"]
    )
    timeout: Timeout = 30

    @field_validator("url")
    @classmethod
    def _private_service(cls, url: SecretStr) -> SecretStr:
        value = url.get_secret_value().strip()
        scheme, found, _ = value.partition("://")
        if not found:
            raise ValueError("must be an Apprise URL, such as tgram://BOT_TOKEN/CHAT_ID")
        if _PUBLIC_SCHEME.fullmatch(scheme):
            raise ValueError(
                "names a public network, and a chat message may hold private links; "
                "use the kind mastodon, bluesky or x"
            )
        return SecretStr(value)

    def addresses(self) -> list[str]:
        return [_URL_PASSWORD.sub("", self.url.get_secret_value(), count=1)]


ChannelSettings = Annotated[
    ConsoleSettings
    | MastodonSettings
    | XSettings
    | BlueskySettings
    | EmailSettings
    | SlackSettings
    | DiscordSettings
    | AppriseSettings,
    Field(discriminator="kind"),
]
