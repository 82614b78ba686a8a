"""The links between editions: earlier and later, and the same date in another feed."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from brundage.store.site import Outline


@dataclass(frozen=True)
class Neighbours:
    earlier: date | None = None
    later: date | None = None


def neighbours(dates: Sequence[date]) -> Iterator[Neighbours]:
    """For each of the dates, which are in order."""
    padded = [None, *dates, None]
    for index in range(len(dates)):
        yield Neighbours(padded[index], padded[index + 2])


def nearest_day(outlines: Sequence[Outline], day: date) -> date:
    """That of the edition that covers the day, else of the last before it, else of the first."""
    index = bisect_left(outlines, day, key=lambda outline: outline.day)
    if index < len(outlines) and outlines[index].first_day <= day:
        return outlines[index].day
    return outlines[max(index - 1, 0)].day
