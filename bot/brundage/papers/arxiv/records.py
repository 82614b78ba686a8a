"""arXiv's metadata, whichever way it came, made into papers."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

from brundage.domain import Paper
from brundage.papers.arxiv.schedule import estimate_days, past_holidays
from brundage.text.cleaning import one_line
from brundage.text.ids import canonical_id
from brundage.text.names import clean_byline

# Far above arXiv's own limits: 1,920 characters of abstract, and some 5,000 authors at most.
LONGEST_TITLE = 2_000
LONGEST_TEXT = 50_000
MOST_AUTHORS = 20_000
YEARS = range(1986, 2100)

_WITHDRAWAL = re.compile(
    r"^\W*withdrawn\b|\b(?:paper|article|manuscript|submission|preprint|work) "
    r"(?:has been|is being|is|was) withdrawn\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Submission:
    """A paper whose day is still to be worked out from when its first version was submitted.

    `stamp` is the day of OAI-PMH's last change to a paper that has only one version.
    """

    paper: Paper
    submitted: datetime
    stamp: date | None = None


def listing_days(
    submissions: Collection[Submission], since: date = date.max, last: date = date.max
) -> dict[str, date]:
    """Each id's day, up to `last`. `since` is the day from which OAI-PMH was read."""
    days = estimate_days({each.paper.id: each.submitted for each in submissions}, last)
    stamps = {each.paper.id: min(each.stamp, last) for each in submissions if each.stamp}
    return past_holidays(days, stamps, since)


def dated(submissions: Sequence[Submission]) -> list[Paper]:
    days = listing_days(submissions)
    return [replace(each.paper, day=days[each.paper.id]) for each in submissions]


def make_paper(
    raw_id: str,
    day: date,
    title: str,
    abstract: str,
    authors: Iterable[str],
    categories: Iterable[str],
    comments: str,
    withdrawn: bool = False,
) -> Paper:
    """Raises ValueError, with the cause, for what cannot be a paper."""
    if not (paper_id := canonical_id(raw_id)):
        raise ValueError(f"{raw_id[:40]!r} is not an arXiv id")
    if day.year not in YEARS:
        raise ValueError(f"the date {day} is not in arXiv's time")
    if len(title) > LONGEST_TITLE or max(len(abstract), len(comments)) > LONGEST_TEXT:
        raise ValueError(
            f"a title may have {LONGEST_TITLE:,} characters, and other texts {LONGEST_TEXT:,}"
        )
    if not (title := one_line(title)):
        raise ValueError("the title is missing")
    names = clean_byline(authors)
    if len(names) > MOST_AUTHORS:
        raise ValueError(f"a paper may have {MOST_AUTHORS:,} authors")
    listed = tuple(dict.fromkeys(one_line(" ".join(categories)).split()))
    return Paper(
        paper_id, day, title, one_line(abstract), names, listed, one_line(comments), withdrawn
    )


def says_withdrawn(comments: str) -> bool:
    """For sources that have no flag: a withdrawal gives its reason in the comments."""
    return "ithdrawn" in comments and bool(_WITHDRAWAL.search(comments))


def submission_time(text: str) -> datetime:
    """A version's date, as in `Mon, 2 Apr 2007 19:18:42 GMT`."""
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not a date of submission") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
