"""How the bot is: the facts behind `status`, `/healthz`, `/metrics` and the alerts."""

from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from enum import StrEnum

import orjson

from brundage.service.presence import Presence


class Condition(StrEnum):
    """Worst first."""

    DATABASE_UNUSABLE = "database-unusable"
    JOB_OVERDUE = "job-overdue"
    CHANNEL_PAUSED = "channel-paused"
    ARXIV_REFUSING = "arxiv-refusing"
    ARXIV_UNREACHABLE = "arxiv-unreachable"
    ARXIV_GARBLED = "arxiv-garbled"
    JOB_FAILED = "job-failed"
    POSTS_HELD = "posts-held"
    CHANNEL_STALLED = "channel-stalled"
    POSTS_LOST = "posts-lost"
    RECIPIENT_REFUSED = "recipient-refused"
    NO_PAPERS = "no-papers"
    CURATOR_SILENT = "curator-silent"
    HIT_RATE_SINKING = "hit-rate-sinking"
    # These are worth knowing, and no trouble.
    NO_ANNOUNCEMENT = "no-announcement"
    SECOND_SOURCE = "second-source"
    CHANNEL_RETRYING = "channel-retrying"
    AWAITING_APPROVAL = "awaiting-approval"
    NOT_STARTED = "not-started"
    WELL = "well"

    @property
    def rank(self) -> int:
        return list(Condition).index(self)

    @property
    def is_trouble(self) -> bool:
        return self.rank < Condition.NO_ANNOUNCEMENT.rank


@dataclass(frozen=True)
class Finding:
    """Alerts go by `subject`, such as "arXiv" or "held posts on fedi".

    `about` is the feed, curator or channel that it names, if any, such as "channel fedi".
    """

    condition: Condition
    subject: str
    message: str
    about: str | None = None


@dataclass(frozen=True)
class ArxivFacts:
    last_poll: datetime | None = None
    outcome: str | None = None
    detail: str = ""
    latest_listing: date | None = None
    papers_stored: int = 0


@dataclass(frozen=True)
class JobFacts:
    name: str
    last_run: datetime | None
    last_success: datetime | None
    outcome: str | None
    detail: str
    next_run: datetime | None


@dataclass(frozen=True)
class ChannelFacts:
    name: str
    paused: bool
    trouble: str
    pending: int
    held: int
    sent: int
    last_sent: datetime | None


@dataclass(frozen=True)
class HitRate:
    """The share of the feed's recent picks that its curator went on to choose."""

    rate: float
    picks: int
    chance: float


@dataclass(frozen=True)
class FeedFacts:
    name: str
    last_edition: date | None
    papers_chosen: int
    last_buzzwords: date | None
    model: str | None
    model_trained_at: datetime | None
    model_age_days: int | None
    hit_rate: HitRate | None
    last_retraining: str | None


@dataclass(frozen=True)
class Report:
    """`findings` has the worst first."""

    time: datetime
    findings: list[Finding]
    service: Presence | None = None
    arxiv: ArxivFacts = field(default_factory=ArxivFacts)
    jobs: list[JobFacts] = field(default_factory=list)
    channels: list[ChannelFacts] = field(default_factory=list)
    feeds: list[FeedFacts] = field(default_factory=list)

    @property
    def condition(self) -> Condition:
        return self.findings[0].condition if self.findings else Condition.WELL

    @property
    def troubles(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.condition.is_trouble]

    @property
    def working(self) -> bool:
        """False only where the service itself fails, so that a restart might help."""
        return self.condition not in (Condition.DATABASE_UNUSABLE, Condition.JOB_OVERDUE)

    def as_json(self) -> str:
        fields = {"status": self.condition, "trouble": bool(self.troubles), **asdict(self)}
        return orjson.dumps(fields, option=orjson.OPT_OMIT_MICROSECONDS).decode()
