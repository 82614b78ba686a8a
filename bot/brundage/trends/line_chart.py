"""Axes and a key for line charts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil, floor, log10

from brundage.trends.canvas import FAINT, GRID, Line, Point, Shape, Text

TEXT_SIZE = 22
_MOST_STEPS = 6
_KEY_LINE = 44


@dataclass(frozen=True)
class Axes:
    """A rectangle of the canvas, which shows x from `first` to `last` and y from 0 to `highest`."""

    left: float
    top: float
    right: float
    bottom: float
    first: float
    last: float
    highest: float

    def point(self, x: float, y: float) -> Point:
        across = (x - self.first) / (self.last - self.first)
        up = y / self.highest
        return self.left + across * (self.right - self.left), self.bottom - up * self.height

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grid(self, x_labels: Mapping[float, str], y_labels: Mapping[float, str]) -> Iterator[Shape]:
        for value, label in y_labels.items():
            _, y = self.point(self.first, value)
            yield Line([(self.left, y), (self.right, y)], GRID, 1.5)
            yield Text((self.left - 12, y + TEXT_SIZE / 3), label, TEXT_SIZE, FAINT, "end")
        for value, label in x_labels.items():
            x, y = self.point(value, 0)
            yield Line([(x, y), (x, y + 8)], GRID, 1.5)
            yield Text((x, y + 34), label, TEXT_SIZE - 2, FAINT, "middle")


def round_steps(highest: float, least_step: float) -> list[float]:
    """Round values from 0 up to the first that is no less than `highest`."""
    rough = max(highest / _MOST_STEPS, least_step)
    power = 10 ** floor(log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [number * step for number in range(max(1, ceil(highest / step)) + 1)]


def key_line(at: Point) -> list[Point]:
    """Where a line's sample goes in the key, for a label that `key_label` puts at `at`."""
    x, y = at
    return [(x, y - TEXT_SIZE / 3), (x + _KEY_LINE, y - TEXT_SIZE / 3)]


def key_label(at: Point, label: str) -> Text:
    return Text((at[0] + _KEY_LINE + 14, at[1]), label, TEXT_SIZE)
