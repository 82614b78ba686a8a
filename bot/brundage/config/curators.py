"""The `[curators.NAME]` sections."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from brundage.config.base import CommaSeparated, HttpUrl, Section, Text

_MASTODON_HANDLE = re.compile(r"@?([\w.-]+)@([\w-]+(?:\.[\w-]+)+)")
_MASTODON_PROFILE = re.compile(r"(https?://[^/@\s]+)/(?:@|users/)?([\w.-]+(?:@[\w.-]+)?)/?")
_BLUESKY = re.compile(
    r"(?:@|https://bsky\.app/profile/)?(did:[a-z]+:[\w.:%-]+|[\w-]+(?:\.[\w-]+)+)/?", re.ASCII
)
_X = re.compile(r"(?:@|https://(?:www\.)?(?:x|twitter)\.com/)?(\w{1,15})/?", re.ASCII)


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


MastodonProfile = Annotated[Text, AfterValidator(_mastodon_profile)]
BlueskyHandle = Annotated[Text, AfterValidator(_bluesky_handle)]
XName = Annotated[Text, AfterValidator(_x_name)]


class CuratorSettings(Section):
    """Accounts and feeds whose arXiv links become a curator's picks, through `brundage picks sync`
    and the service."""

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
    timeout: float = Field(
        30, gt=0, le=600, description="Seconds to wait for each answer from a server."
    )

    @property
    def follows_anyone(self) -> bool:
        return any((self.daily_papers, self.mastodon, self.bluesky, self.x, self.feeds))
