"""The nouns that every part shares."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Paper:
    """Texts are as arXiv gives them, TeX included. `day` is the day of its listing."""

    id: str
    day: date
    title: str
    abstract: str = ""
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    comments: str = ""
    withdrawn: bool = False

    @property
    def url(self) -> str | None:
        """The abstract page. The demo's invented papers have none."""
        return None if self.id.startswith(INVENTED_PREFIX) else f"https://arxiv.org/abs/{self.id}"

    @property
    def pdf_url(self) -> str | None:
        return self.url and self.url.replace("/abs/", "/pdf/")


# No real paper has the year and month 9912 in a new-style id before December 2099.
INVENTED_PREFIX = "9912."


@dataclass(frozen=True, slots=True)
class Pick:
    """A curator's judgement of a paper. `liked=False` means "not this".

    `votes` is how many of a community voted for the paper, or None where that is not known.
    """

    paper_id: str
    picked_on: date | None = None
    liked: bool = True
    votes: int | None = None

    def no_later_than(self, today: date) -> "Pick":
        """A future date would keep the pick from retraining, and hide a curator's silence."""
        return replace(self, picked_on=self.picked_on and min(self.picked_on, today))


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of a reading list. Without an id, its title and authors may identify a paper.

    `authors` has one name a line, given names first. A line of text may hold its title in several
    ways: `other_titles` are the less likely ones. Without `may_search`, the title is compared only
    with stored papers, and never sent to arXiv.
    """

    paper_id: str | None
    picked_on: date | None = None
    title: str = ""
    authors: str = ""
    abstract: str = ""
    year: int | None = None
    liked: bool = True
    votes: int | None = None
    other_titles: tuple[str, ...] = ()
    may_search: bool = True

    def no_later_than(self, today: date) -> "Reference":
        return replace(self, picked_on=today) if (self.picked_on or today) > today else self


class Verdict(StrEnum):
    """The rule that kept a paper in an edition, or out of it."""

    PASSED = "passed"
    ALWAYS = "always"
    FILLED_IN = "filled-in"
    ADDED = "added"
    MISSED = "missed"  # Passed over on its day, and posted later for its votes.
    BELOW_THRESHOLD = "below-threshold"
    NO_ROOM = "no-room"
    TOO_SIMILAR = "too-similar"
    NEVER = "never"
    REJECTED = "rejected"
    MUTED = "muted"
    OTHER_CATEGORY = "other-category"
    WITHDRAWN = "withdrawn"
    ALREADY_POSTED = "already-posted"
    DROPPED = "dropped"

    @property
    def chosen(self) -> bool:
        return self in (
            Verdict.PASSED,
            Verdict.ALWAYS,
            Verdict.FILLED_IN,
            Verdict.ADDED,
            Verdict.MISSED,
        )


@dataclass(frozen=True, slots=True)
class Entry:
    """A paper as one edition judged it. Its texts are plain, with no TeX.

    `private_reason` may name a saved paper; it replaces `reason` only where no stranger reads.
    `summary` is one sentence: the authors', unless `machine_written`. A missed paper has `votes`.
    """

    paper: Paper
    score: float
    verdict: Verdict
    reason: str = ""
    private_reason: str = ""
    summary: str = ""
    machine_written: bool = False
    votes: int | None = None


@dataclass(frozen=True, slots=True)
class DailyEdition:
    """What one feed chose from the listings of `first_day` to `day`; more than one in a catch-up.

    `entries` holds the chosen papers, best first, and then the best of those left out.
    """

    feed: str
    first_day: date
    day: date
    papers_read: int
    model: str
    model_version: int | None
    entries: tuple[Entry, ...]

    @property
    def chosen(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.verdict.chosen)


class TermState(StrEnum):
    """Where a term is in its life. An edition lists no steady terms."""

    NEW = "new"
    CLIMBING = "climbing"
    COOLED = "cooled"
    STEADY = "steady"


class CountedIn(StrEnum):
    TITLES = "titles"
    ABSTRACTS = "abstracts"


@dataclass(frozen=True, slots=True)
class Buzzword:
    """A term in `count` papers over the last `weeks` weeks, where its past predicts `usual`.

    `curve` is its count in each recent week, oldest first; `examples` has the best one first.
    `change` is that of its share since the week `last_listed`: 0.5 is half as much again.
    `meaning` is a sentence from the abstract of the paper whose id is `meaning_from`.
    """

    term: str
    count: int
    usual: float
    weeks: int
    strength: float
    curve: tuple[int, ...]
    examples: tuple[Paper, ...]
    state: TermState = TermState.NEW
    counted_in: CountedIn = CountedIn.TITLES
    change: float | None = None
    last_listed: date | None = None
    meaning: str = ""
    meaning_from: str = ""
    expansion: str = ""
    companions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Image:
    png: bytes
    alt_text: str


@dataclass(frozen=True, slots=True)
class WeeklyEdition:
    """The buzzwords of the week that starts on the Monday `day`: new, climbing, then cooled.

    `categories` and `never_categories` are the feed's own; with neither, every paper was read.
    `main_categories` hold nearly all the papers read. `usual_since` is the first week of history.
    """

    feed: str
    day: date
    papers_read: int
    buzzwords: tuple[Buzzword, ...]
    imagined_title: str | None = None
    categories: tuple[str, ...] = ()
    never_categories: tuple[str, ...] = ()
    main_categories: tuple[str, ...] = ()
    usual_since: date | None = None


Edition = DailyEdition | WeeklyEdition
