"""What the site is made from. All of it is public by the time it gets here."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

from brundage.config.site import SiteSettings
from brundage.domain import DailyEdition, Entry, Verdict, WeeklyEdition
from brundage.scoring.card import Card
from brundage.scoring.hit_rate import TrackRecord
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.site.addresses import Section
from brundage.trends.long_view import LongView

# Papers that the operator dropped or barred are left out, as that choice is private.
_NEAR_MISSES = (Verdict.BELOW_THRESHOLD, Verdict.NO_ROOM, Verdict.TOO_SIMILAR)


@dataclass(frozen=True)
class Day:
    """The part of a daily edition that readers see."""

    first_day: date
    day: date
    published: datetime
    papers_read: int
    by_topic: bool
    picks: tuple[Entry, ...]
    near_misses: tuple[Entry, ...]

    @classmethod
    def of(cls, edition: DailyEdition, published: datetime, near_misses: int) -> Self:
        # The feed's settings may have changed since. Only a topic is neither trained nor shipped.
        by_topic = edition.model_version is None and edition.model not in SHIPPED_NAMES
        missed = tuple(entry for entry in edition.entries if entry.verdict in _NEAR_MISSES)
        return cls(
            edition.first_day,
            edition.day,
            published,
            edition.papers_read,
            by_topic,
            edition.chosen,
            missed[:near_misses],
        )


@dataclass(frozen=True)
class Week:
    edition: WeeklyEdition
    published: datetime

    @property
    def day(self) -> date:
        return self.edition.day


@dataclass(frozen=True)
class Feed:
    """`days` is newest first. A topic feed has no curator, so no record and no card."""

    section: Section
    days: tuple[Day, ...]
    record: TrackRecord | None
    card: Card | None


@dataclass(frozen=True)
class Content:
    """`weeks` is newest first."""

    settings: SiteSettings
    feeds: tuple[Feed, ...]
    weeks: tuple[Week, ...]
    long_view: LongView | None
