"""The `[channels.NAME.templates]` sections: the wording of posts."""

from collections.abc import Callable
from string import Formatter
from typing import Annotated

from pydantic import AfterValidator, Field

from brundage.config.base import Section

# The room that each placeholder needs when it is as short as composing can make it.
_LEAST_ROOM = {
    "feed": 30, "date": 58, "week": 29, "read": 7, "chosen": 3, "number": 3, "total": 3,
    "title": 40, "terms": 40, "term": 40, "link": 38, "authors": 0, "code": 0, "reason": 0,
    "score": 4, "category": 18, "count": 6, "usual": 6, "period": 20, "titles": 0, "page": 38,
    "hashtags": 0, "summary": 0, "abstract": 0, "pdf": 0, "project": 0, "votes": 6,
    "papers": 80, "baseline": 0, "state": 14, "figures": 60, "expansion": 0, "companions": 0,
    "meaning": 0, "source": 0,
}  # fmt: skip
_OF_A_TERM = "state figures count usual period expansion companions meaning source"
_OF_A_PAPER = "authors summary abstract pdf code project score category"


def placeholders(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name is not None]


def _takes(required: str, optional: str) -> AfterValidator:
    allowed = [*required.split(), *optional.split()]
    known = ", ".join(f"{{{name}}}" for name in allowed)

    def check(template: str) -> str:
        try:
            pieces = list(Formatter().parse(template))
        except ValueError:
            raise ValueError(f"has a brace without its pair; it may use {known}") from None
        for words, name, style, conversion in pieces:
            if "{" in words or "}" in words or style or conversion:
                raise ValueError(f"a placeholder is a bare name in single braces: {known}")
            if name is not None and name not in allowed:
                raise ValueError(f"{{{name}}} is not a placeholder here; it may use {known}")
        for name in required.split():
            if name not in placeholders(template):
                raise ValueError(f"must use {{{name}}}")
        return template.replace("\r\n", "\n").strip()

    return AfterValidator(check)


class Templates(Section):
    """The wording of one channel's posts; every kind of channel has this table.

    A line whose placeholders are all empty, or left out for lack of room, is left out whole.
    """

    opening: Annotated[str, _takes("date", "feed read chosen title link titles page hashtags")] = (
        Field(
            "{feed}, {date}: {chosen} of {read} new papers.\n\n{titles}\n\n{page}\n{hashtags}",
            description="A day's first post. It needs {date}, and may use {feed}, {read}, "
            "{chosen}, the best paper's {title} and {link}, the best few {titles}, {page} (the "
            "day's page on the site, or else the best paper) and, on Mastodon, {hashtags}.",
        )
    )
    paper: Annotated[str, _takes("title link", f"number total reason {_OF_A_PAPER}")] = Field(
        "{number}/{total} {title}\n{authors}\n{summary}\n{link}\nCode: {code}\n"
        "Project: {project}\nWhy: {reason}",
        description="One paper. It needs {title} and {link}, and may use {number}, {total}, "
        "{authors}, {summary}, {abstract}, {pdf}, {code}, {project}, {reason}, {score} and "
        "{category}.",
    )
    missed: Annotated[str, _takes("title link", f"votes {_OF_A_PAPER}")] = Field(
        "Missed earlier, now at {votes} votes: {title}\n{authors}\n{summary}\n{link}\n"
        "Code: {code}\nProject: {project}",
        description="A much-voted paper that the feed had missed. Like paper, but with {votes} "
        "instead of {number}, {total} and {reason}.",
    )
    subject: Annotated[str, _takes("", "feed date read chosen title")] = Field(
        "{title} · {feed}, {date}",
        description="The subject of a day's mail. It may use {feed}, {date}, {read}, {chosen} and "
        "the best paper's {title}. If only opening is set, its first line is the subject.",
    )
    weekly_opening: Annotated[str, _takes("week", "feed read papers baseline terms")] = Field(
        "{feed}, {week}.\n\n{terms}\n\nFrom {papers}. {baseline}",
        description="The first post of a week's buzzwords. It needs {week}, and may use {feed}, "
        "{terms}, the number {read}, which {papers} they were, and the {baseline} of usual counts.",
    )
    weekly_quiet: Annotated[str, _takes("week", "feed read papers")] = Field(
        "{feed}, {week}. Nothing rose: no term stood out from its usual share in the titles of "
        "{read} new papers.",
        description="A week without buzzwords is posted only if you change this wording. It needs "
        "{week}, and may use {feed}, {read} and {papers}.",
    )
    term: Annotated[str, _takes("term", f"number total {_OF_A_TERM} title link")] = Field(
        "{number}/{total} {state} · “{term}”: {figures}.\nStands for {expansion}.\n"
        "Goes with {companions}.\n“{meaning}”\n{source}\nFor example: {title}\n{link}",
        description="One buzzword. It needs {term}, and may use {number}, {total}, {state}, its "
        "{figures} or their parts {count}, {usual} and {period}, {expansion}, {companions}, a "
        "{meaning} with the link to its {source}, and an example paper's {title} and {link}. "
        "Without {state} it words only newcomers to titles.",
    )

    def is_usual(self, name: str) -> bool:
        return bool(getattr(self, name) == Templates.model_fields[name].default)

    def check_room(self, length: Callable[[str], int], limit: int) -> None:
        fillers = {name: "x" * room for name, room in _LEAST_ROOM.items()}
        for name, template in self:
            if (excess := length(template.format_map(fillers)) - limit) > 0:
                raise ValueError(
                    f"templates.{name} is {excess} characters too long to fit in a post of {limit}"
                )
