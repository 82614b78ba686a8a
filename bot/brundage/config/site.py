"""The `[site]` section."""

from pydantic import Field

from brundage.config.base import HttpUrl, Section, Text


class SiteSettings(Section):
    """The site and its Atom feeds."""

    title: Text = Field("Brundage", description="The name at the top of every page.")
    tagline: Text = Field(
        "The day’s best papers on arXiv", description="A line under the site's name."
    )
    url: HttpUrl | None = Field(
        None,
        description="The site's public address. Pages work anywhere without it; with it, the Atom "
        "feeds link back to the site in every reader.",
        examples=["https://example.org/papers/"],
    )
    links: dict[Text, HttpUrl] = Field(
        default_factory=dict,
        description="The bot's accounts, for visitors to follow: a label and an address for each, "
        'as in { Bluesky = "https://bsky.app/profile/example.org" }.',
    )
    near_misses: int = Field(
        5, ge=0, le=20, description="How many papers to show below the line each day."
    )
