"""The `[curators.NAME]` sections."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator

from brundage.config.base import CommaSeparated, HttpUrl, Section, Text

_MASTODON_HANDLE = re.compile(r"@?([\w.-]+)@([\w-]+(?:\.[\w-]+)+)")
_MASTODON_PROFILE = re.compile(r"(https?://[^/@\s]+)/(?:@|users/)?([\w.-]+(?:@[\w.-]+)?)/?")
_BLUESKY = re.compile(
    r"(?:@|https://bsky\.app/profile/)?(did:[a-z]+:[\w.:%-]+|[\w-]+(?:\.[\w-]+)+)/?", re.ASCII
)
_X = re.compile(r"(?:@|https://(?:www\.)?(?:x|twitter)\.com/)?(\w{1,15})/?", re.ASCII)
_ZOTERO_LIBRARY = re.compile(
    r"(?:https://(?:www\.|api\.)?zotero\.org/)?(?:(users|groups)/)?(\d+)(?:/[\w.-]*){0,2}", re.ASCII
)
_ZOTERO_KEY = re.compile(r"\s*[\w-]+\s*", re.ASCII)


def _mastodon_profile(text: str) -> str:
    if match := _MASTODON_HANDLE.fullmatch(text):
        return f"https://{match[2].lower()}/@{match[1]}"
    if match := _MASTODON_PROFILE.fullmatch(text):
        return f"{match[1].lower()}/@{match[2]}"
    raise ValueError("must be an account such as @name@example.social, or its profile's address")


def _bluesky_handle(text: str) -> str:
    if match := _BLUESKY.fullmatch(text):
        return match[1].lower()
    raise ValueError("must be a handle such as name.bsky.social, or its profile's address")


def _x_name(text: str) -> str:
    if match := _X.fullmatch(text):
        return match[1].lower()
    raise ValueError("must be a user name such as @name, or its profile's address")


def _zotero_library(text: str) -> str:
    if match := _ZOTERO_LIBRARY.fullmatch(text):
        return f"{match[1] or 'users'}/{match[2]}"
    raise ValueError("must be groups/NUMBER, users/NUMBER or a group's address")


ZoteroLibrary = Annotated[Text, AfterValidator(_zotero_library)]
MastodonProfile = Annotated[Text, AfterValidator(_mastodon_profile)]
BlueskyHandle = Annotated[Text, AfterValidator(_bluesky_handle)]
XName = Annotated[Text, AfterValidator(_x_name)]


class CuratorSettings(Section):
    """Accounts, feeds and Zotero libraries whose papers become a curator's picks, through
    `brundage picks sync` and the service."""

    daily_papers: bool | None = Field(
        None,
        description="Follow Hugging Face Daily Papers. Unless set, only the curator daily-papers "
        "does, while a feed uses that model.",
        examples=[False],
    )
    mastodon: Annotated[tuple[MastodonProfile, ...], CommaSeparated] = Field(
        (), description="Mastodon accounts to follow, each as @name@example.social."
    )
    bluesky: Annotated[tuple[BlueskyHandle, ...], CommaSeparated] = Field(
        (), description="Bluesky accounts to follow, each as name.bsky.social."
    )
    x: Annotated[tuple[XName, ...], CommaSeparated] = Field(
        (),
        description="X accounts to follow, each as @name. They are read with the keys of the first "
        "X channel, within its monthly_cap.",
    )
    feeds: Annotated[tuple[HttpUrl, ...], CommaSeparated] = Field(
        (), description="Addresses of RSS or Atom feeds to follow."
    )
    zotero_key: SecretStr | None = Field(
        None,
        description="A read-only key from https://www.zotero.org/settings/keys. With it, the "
        "curator follows the Zotero library of the key's owner.",
        examples=["your-zotero-key"],
    )
    zotero_library: ZoteroLibrary | None = Field(
        None,
        description="Another Zotero library to follow instead: groups/NUMBER, users/NUMBER or a "
        "group's address. A public one needs no key.",
        examples=["groups/12345"],
    )
    zotero_collection: Text | None = Field(
        None,
        description="Follow only this Zotero collection, and those inside it: its name or key.",
        examples=["Reading group"],
    )
    first_sync_days: int = Field(
        30, ge=1, le=1000, description="How many days of Daily Papers the first sync reads."
    )
    first_sync_posts: int = Field(
        1000,
        ge=1,
        le=100_000,
        description="About how many of an account's posts the first sync reads. On X, which "
        "charges for each, a tenth as many.",
    )
    daily_papers_url: HttpUrl = Field(
        "https://huggingface.co", description="The Hugging Face Hub, or a mirror."
    )
    bluesky_url: HttpUrl = Field(
        "https://bsky.social", description="The server (PDS) that holds the Bluesky accounts."
    )
    zotero_url: HttpUrl = Field("https://api.zotero.org", description="Zotero's web API.")
    timeout: float = Field(
        30, gt=0, le=600, description="Seconds to wait for each answer from a server."
    )

    @model_validator(mode="after")
    def _zotero_is_whole(self) -> Self:
        if self.zotero_collection and not self.follows_zotero:
            raise ValueError("zotero_collection needs zotero_key, or a public zotero_library")
        if self.zotero_key and not _ZOTERO_KEY.fullmatch(self.zotero_key.get_secret_value()):
            raise ValueError("zotero_key must be the key alone: letters and digits")
        return self

    @property
    def follows_zotero(self) -> bool:
        return bool(self.zotero_key or self.zotero_library)

    @property
    def follows_anyone(self) -> bool:
        accounts = self.daily_papers, self.mastodon, self.bluesky, self.x, self.feeds
        return self.follows_zotero or any(accounts)
