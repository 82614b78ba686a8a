"""What the site is made from. All of it is public by the time it gets here.

Editions come as outlines, without their papers. `Content.read_day` and `Content.read_week` fetch
those only for the pages that must be written, so a refresh need not read the whole archive.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time

from brundage.config.site import SiteSettings
from brundage.domain import Entry, Verdict, WeeklyEdition
from brundage.scoring.card import Card
from brundage.scoring.hit_rate import HitRateHistory
from brundage.site.addresses import Section
from brundage.site.publicity import Curator
from brundage.store.site import Outline
from brundage.trends.growth import Growth
from brundage.trends.term_records import TermRecord

# Noon in UTC falls on the same date nearly everywhere.
_NOON = time(12, tzinfo=UTC)


@dataclass(frozen=True)
class Day:
    """The part of a daily edition that readers see. A topic's edition has no curator."""

    outline: Outline
    curator: Curator | None
    chosen: Sequence[Entry]
    near_misses: Sequence[Entry]

    @property
    def picks(self) -> list[Entry]:
        return [entry for entry in self.chosen if entry.verdict is not Verdict.MISSED]

    @property
    def missed(self) -> list[Entry]:
        """Much-voted papers of earlier days, which the feed had passed over."""
        return [entry for entry in self.chosen if entry.verdict is Verdict.MISSED]

    def time_of(self, entry: Entry) -> datetime:
        """A time on the paper's listing day, even if the edition was made days later."""
        made, listed = self.outline.made_at, entry.paper.day
        if not self.outline.first_day <= listed <= self.outline.day:
            listed = self.outline.day
        return made if made.astimezone(UTC).date() <= listed else datetime.combine(listed, _NOON)


@dataclass(frozen=True)
class Feed:
    """What every page may know of a feed. It has a curator or a topic."""

    section: Section
    buzzwords: Section
    curator: Curator | None
    topic: str | None


@dataclass(frozen=True)
class Days:
    """A feed's daily editions, oldest first. A topic feed has no record and no card."""

    feed: Feed
    outlines: Sequence[Outline]
    record: HitRateHistory | None
    card: Card | None


@dataclass(frozen=True)
class Weeks:
    """The weekly editions of feeds that read the same categories, oldest first.

    `feed` is the first of those feeds. `editions` and `terms` lack their example papers.
    """

    feed: Feed
    outlines: Sequence[Outline]
    editions: Sequence[WeeklyEdition]
    terms: Sequence[TermRecord]


@dataclass(frozen=True)
class Content:
    settings: SiteSettings
    days: Sequence[Days]
    weeks: Sequence[Weeks]
    growth: Growth | None
    read_day: Callable[[Outline], Day]
    read_week: Callable[[Outline], WeeklyEdition]
