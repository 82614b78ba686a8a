"""The `[arxiv]` section."""

from difflib import get_close_matches
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from brundage.config.base import HttpUrl, Section, TextList
from brundage.text.categories import GROUP_OF_ARCHIVE, canonical_category, subjects_of

ARXIV_REQUEST_INTERVAL = 3.0


def _known_category(name: str) -> str:
    if not (category := canonical_category(name)):
        nearest = get_close_matches(name.partition(".")[0], GROUP_OF_ARCHIVE, 1)
        hint = f"; did you mean one in {nearest[0]}?" if nearest else ", such as cs.LG"
        raise ValueError(f"{name!r} is not an arXiv category{hint}")
    archive, _, subject = category.partition(".")
    if subject and subject not in subjects_of(archive):
        known = " ".join(subjects_of(archive)) or "no subjects"
        raise ValueError(f"{name!r} is not an arXiv category; {archive} has {known}")
    return category


def _known_categories(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_known_category, names)))


Categories = Annotated[TextList, AfterValidator(_known_categories)]


class ArxivSettings(Section):
    """Which papers are read, and how arXiv is asked for them."""

    categories: Categories = Field(
        ("cs.AI", "cs.CL", "cs.CV", "cs.LG"),
        min_length=1,
        description="Categories to read, cross-lists included. A whole archive, such as cs or "
        "hep-th, works too.",
    )
    oai_url: HttpUrl = Field(
        "https://oaipmh.arxiv.org/oai", description="The OAI-PMH endpoint, or a mirror's."
    )
    search_url: HttpUrl = Field(
        "https://export.arxiv.org/api/query",
        description="The search API, used to look up ids and when OAI-PMH fails.",
    )
    request_interval: float = Field(
        ARXIV_REQUEST_INTERVAL,
        ge=0,
        description="Seconds between requests. arXiv's terms ask for 3; only a mirror allows less.",
    )
    settle_minutes: float = Field(
        20,
        ge=0,
        le=120,
        description="How long a fresh listing must have stopped growing before its edition is "
        "made. 0 is for a mirror that shows each listing all at once.",
    )
    timeout: float = Field(
        60,
        gt=0,
        description="Seconds to wait for arXiv to send something. A whole reply may take five "
        "times as long.",
    )
    retries: int = Field(
        2,
        ge=0,
        le=10,
        description="Further tries after a failed request, each after a longer wait.",
    )

    @model_validator(mode="after")
    def _within_arxivs_terms(self) -> Self:
        hosts = (urlsplit(url).hostname or "" for url in (self.oai_url, self.search_url))
        if self.request_interval < ARXIV_REQUEST_INTERVAL and any(
            f".{host}".endswith(".arxiv.org") for host in hosts
        ):
            raise ValueError("request_interval must be 3 or more while a URL points at arxiv.org")
        return self
