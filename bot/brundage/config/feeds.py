"""The `[feeds.NAME]` sections."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from brundage.config.arxiv import Categories
from brundage.config.base import HttpUrl, Name, Section, Text, TextList
from brundage.config.topics import TopicSettings
from brundage.text.categories import in_categories

CONSOLE = "console"
_USUAL_MIN_PAPERS = 3
_USUAL_MAX_PAPERS = 10
_MOST_PAPERS = 100


def _exactly(papers: int) -> dict[str, int]:
    return {"threshold": 0, "min_papers": papers, "max_papers": papers}


class FeedSettings(Section):
    """A feed is a model, rules for selection and channels. With none set, there is one: main."""

    title: str | None = Field(
        None,
        description="The feed's name for readers, on the site and in email.",
        examples=["The day's best machine learning papers"],
    )
    model: Name = Field(
        "daily-papers",
        description="Whose taste to follow: daily-papers, brundage-2017 or a curator you trained.",
    )
    topic: TopicSettings | None = None
    categories: Categories = Field(
        (),
        description="Choose only among papers listed in these, which are then polled too. Unless "
        "set, those of arxiv.categories.",
    )
    never_categories: Categories = Field(
        (), description="Leave out every paper that is listed in one of these."
    )
    papers_a_day: int | None = Field(
        None,
        ge=1,
        le=_MOST_PAPERS,
        description="Post the day's best, this many. Give either this or threshold, min_papers "
        "and max_papers.",
        examples=[5],
    )
    threshold: float = Field(
        0.5, ge=0, le=1, description="The lowest score that is posted. `brundage tune` helps."
    )
    min_papers: int = Field(
        _USUAL_MIN_PAPERS,
        ge=0,
        description="If fewer pass the threshold, the best of the rest make up this number. "
        "For a topic feed the default is 0.",
    )
    max_papers: int = Field(
        _USUAL_MAX_PAPERS, ge=1, le=_MOST_PAPERS, description="The most papers in one thread."
    )
    variety: bool = Field(
        True, description="Leave out a paper that is nearly the same as a better one in the thread."
    )
    always_keywords: TextList = Field(
        (),
        description="Post a paper whose title or abstract has one of these, whatever its score. "
        "They may push better papers out of a third of the thread at most.",
    )
    always_authors: TextList = Field((), description="Post every paper by one of these authors.")
    never_keywords: TextList = Field(
        (), description="Never post a paper whose title or abstract has one of these."
    )
    never_authors: TextList = Field(
        (), description="Never post a paper by one of these authors. Never wins over always."
    )
    channels: TextList = Field(
        (CONSOLE,), description="Names of the channels to post to. The console is always there."
    )
    weekly: bool | None = Field(
        None,
        description="Post the week's buzzwords too. Unless set, all but topic feeds do.",
        examples=[True],
    )
    thumbs: bool | None = Field(
        None,
        description="Put thumbs and the reading page's link in mail and chat, with which any "
        "recipient can steer the feed. Unless set, only a feed that is not public has them.",
        examples=[False],
    )
    missed_papers: int = Field(
        2,
        ge=0,
        le=10,
        description="If the curator's picks have votes, end the thread with up to this many "
        "much-voted papers of the last days that the feed had missed.",
    )
    missed_min_votes: int = Field(30, ge=1, description="The votes that such a paper needs.")
    review: bool = Field(False, description="Hold each edition until `brundage outbox approve`.")
    on_site: bool | None = Field(
        None,
        description="Show the feed on the site. Unless set, only a feed that posts to a public "
        "network is shown, or the default feed of a bot with no feeds configured.",
        examples=[True],
    )
    curator_name: Text | None = Field(
        None,
        description="Whose taste the site says that the feed follows. Unless set, it names only "
        "the curators of the shipped models.",
        examples=["The robotics reading group"],
    )
    curator_url: HttpUrl | None = Field(
        None,
        description="Where the site links the curator's name.",
        examples=["https://example.org/reading-group/"],
    )
    show_hits: bool | None = Field(
        None,
        description="Mark on the site the picks that the curator chose too. Unless set, only for "
        "the curators of the shipped models, whose choices are public.",
        examples=[True],
    )

    @model_validator(mode="before")
    @classmethod
    def _default_bounds(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if (wanted := values.get("papers_a_day")) is not None:
            # A bad number is reported under its own name alone.
            is_good = str(wanted).isdecimal() and 1 <= int(wanted) <= _MOST_PAPERS
            return (_exactly(int(wanted)) if is_good else {}) | values
        if "min_papers" in values:
            return values
        most = str(values.get("max_papers", _USUAL_MAX_PAPERS))
        least = min(_USUAL_MIN_PAPERS, int(most)) if most.isdecimal() else _USUAL_MIN_PAPERS
        return {**values, "min_papers": 0 if values.get("topic") else least}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, value in _exactly(self.papers_a_day).items() if self.papers_a_day else ():
            if getattr(self, name) != value:
                raise ValueError(f"give either papers_a_day or {name}, not both")
        for category in self.categories:
            if in_categories([category], self.never_categories):
                raise ValueError(f"{category} is in categories, and never_categories rules it out")
        if self.min_papers > self.max_papers:
            raise ValueError(f"min_papers ({self.min_papers}) is above max_papers")
        if self.topic and "model" in self.model_fields_set:
            raise ValueError("give either a model or a topic, not both")
        if len(set(self.channels)) < len(self.channels):
            raise ValueError("channels names one channel twice")
        return self

    def covers(self, listed: Sequence[str]) -> bool:
        """Whether a paper listed in these categories is one to choose from."""
        if in_categories(listed, self.never_categories):
            return False
        return not self.categories or in_categories(listed, self.categories)

    @property
    def posts_weekly(self) -> bool:
        return self.topic is None if self.weekly is None else self.weekly
