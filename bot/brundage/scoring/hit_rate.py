"""How many of a feed's picks its curator went on to choose."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby


@dataclass(frozen=True)
class Tally:
    """`by_chance` is the number of hits to expect from as many papers drawn at random."""

    editions: int = 0
    picks: int = 0
    hits: int = 0
    by_chance: float = 0

    @property
    def hit_rate(self) -> float:
        return self.hits / self.picks if self.picks else 0

    @property
    def chance(self) -> float:
        return self.by_chance / self.picks if self.picks else 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.editions + other.editions,
            self.picks + other.picks,
            self.hits + other.hits,
            self.by_chance + other.by_chance,
        )

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(
            self.editions - other.editions,
            self.picks - other.picks,
            self.hits - other.hits,
            self.by_chance - other.by_chance,
        )


@dataclass(frozen=True)
class HitRateHistory:
    """`judged` has a tally for each edition's day that counts, oldest first.

    `seen` is kept apart: editions made by a model that had been trained on their days.
    """

    curator: str
    last_picked: date | None
    judged: tuple[tuple[date, Tally], ...]
    seen: Tally
    unjudged_editions: int

    @property
    def total(self) -> Tally:
        return self.between(date.min, date.max)

    def between(self, first: date, last: date) -> Tally:
        return _sum((day, tally) for day, tally in self.judged if first <= day <= last)

    @property
    def months(self) -> list[tuple[date, Tally]]:
        by_month = groupby(self.judged, lambda judged: judged[0].replace(day=1))
        return [(month, _sum(tallies)) for month, tallies in by_month]


def _sum(tallies: Iterable[tuple[date, Tally]]) -> Tally:
    return sum((tally for _, tally in tallies), Tally())
