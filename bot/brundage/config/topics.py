"""The `[feeds.NAME.topic]` section."""

from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from brundage.config.base import Section, Text, TextList
from brundage.text.cleaning import one_line
from brundage.text.mentions import named_ids

_MOST_KEYWORDS = 200
_MOST_EXAMPLES = 200
_LONGEST_KEYWORD = 200
_LONGEST_DESCRIPTION = 10_000


def _keywords(keywords: tuple[str, ...]) -> tuple[str, ...]:
    for keyword in keywords:
        if len(keyword) > _LONGEST_KEYWORD:
            raise ValueError(f"a keyword is over {_LONGEST_KEYWORD} characters; use description")
        if not any(map(str.isalnum, keyword)):
            raise ValueError(f"{keyword!r} has no word in it")
    return tuple(dict.fromkeys(map(one_line, keywords)))


def _quoted(examples: object) -> object:
    # TOML reads 2401.10020 as a number, which loses the last zero.
    if any(
        isinstance(one, float) for one in (examples if isinstance(examples, list) else [examples])
    ):
        raise ValueError('put each id in quotes, as in ["2303.04137"]')
    return examples


def _paper_ids(examples: tuple[str, ...]) -> tuple[str, ...]:
    found = []
    for example in examples:
        if not (ids := named_ids(example)):
            raise ValueError(f"{example[:80]!r} is no arXiv id or link")
        found += ids
    return tuple(dict.fromkeys(found))


class TopicSettings(Section):
    """A topic to follow in place of a model. It needs keywords, a description or examples."""

    keywords: Annotated[TextList, AfterValidator(_keywords)] = Field(
        (),
        max_length=_MOST_KEYWORDS,
        description="Words or phrases that papers on the topic use. They need not use them all.",
        examples=[["robot", "manipulation", "locomotion"]],
    )
    description: str = Field(
        "",
        max_length=_LONGEST_DESCRIPTION,
        description="The topic in a sentence or two of English.",
        examples=["How robots learn to walk, and to handle objects."],
    )
    examples: Annotated[TextList, AfterValidator(_paper_ids), BeforeValidator(_quoted)] = Field(
        (),
        max_length=_MOST_EXAMPLES,
        description="Papers on the topic, as arXiv ids or links. Five is a good number.",
        examples=[["2303.04137", "https://arxiv.org/abs/2406.09246"]],
    )
    name: Text | None = Field(
        None,
        description="What the site calls the topic. Unless set, it gives the first five keywords, "
        "or else the feed's title. It plays no part in scoring.",
        examples=["robot learning"],
    )

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.keywords or self.examples or any(map(str.isalnum, self.description))):
            raise ValueError("a topic needs keywords, a description or examples")
        return self
