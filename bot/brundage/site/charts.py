"""The geometry of bar charts, as SVG paths in a box of 100 by 100 that the page stretches."""

from collections.abc import Collection, Sequence
from datetime import date

_BOX = 100
_BAR_SHARE = 0.72
_WIDEST_BAR = 6
_LOWEST_BAR = 1.5  # A period with nothing in it still shows as a period.


def mondays_to(last: date, weeks: int) -> list[date]:
    """The dates of a weekly curve's bars."""
    end = last.toordinal()
    return [date.fromordinal(max(end - 7 * age, 1)) for age in reversed(range(weeks))]


def each_outside(mondays: Sequence[date], strong: Collection[date]) -> list[bool]:
    """Which bars to draw faint."""
    return [monday not in strong for monday in mondays]


def bars(values: Sequence[float], faint: Sequence[bool]) -> tuple[str, str]:
    """One path for the strong bars and one for the faint, on a scale from zero to the highest."""
    step, top = _BOX / len(values), max(values) or 1
    width = min(step * _BAR_SHARE, _WIDEST_BAR)
    paths = {False: "", True: ""}
    for index, (value, is_faint) in enumerate(zip(values, faint, strict=True)):
        left, height = index * step + (step - width) / 2, max(_BOX * value / top, _LOWEST_BAR)
        paths[is_faint] += f"M{left:.1f} {_BOX}v-{height:.1f}h{width:.1f}V{_BOX}z"
    return paths[False], paths[True]
