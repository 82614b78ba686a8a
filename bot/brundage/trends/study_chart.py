"""A study as a line chart."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from brundage.trends.canvas import (
    FAINT,
    Dot,
    Line,
    Point,
    Shape,
    Text,
    fitted,
    rendered,
    shortened,
    text_width,
)
from brundage.trends.line_chart import TEXT_SIZE, Axes, key_label, key_line, round_steps
from brundage.trends.question import By
from brundage.trends.study import Study

_COLOURS = (
    "#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd",
    "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf",
)  # fmt: skip
_WIDTH, _HEIGHT, _MARGIN, _LINE_WIDTH = 1350, 750, 24, 3
_ROOM_FOR_A_DATE = 150
_MOST_PERIODS_WITH_DOTS = 40


def study_chart(study: Study, kind: str) -> bytes:
    """The bytes of a `png` or `svg` file."""
    rows, in_counts = study.rows[: len(_COLOURS)], study.question.by is By.COUNT
    curves: list[Sequence[float]] = [row.counts if in_counts else study.shares(row) for row in rows]
    names = [shortened(row.name, 30) for row in rows]
    steps = round_steps(max(map(max, curves), default=0), 1 if in_counts else 1e-6)
    y_labels = {step: f"{step:,.0f}" if in_counts else f"{100 * step:.4g}%" for step in steps}
    days = [period.first.toordinal() for period in study.periods]
    key_left = _WIDTH - _MARGIN - 60 - max((text_width(n, TEXT_SIZE) for n in names), default=0)
    left = _MARGIN + 12 + max(text_width(label, TEXT_SIZE) for label in y_labels.values())
    spare = max(1, (days[-1] - days[0]) / 20)
    axes = Axes(
        left, 120, key_left - 30, _HEIGHT - 90, days[0] - spare, days[-1] + spare, steps[-1]
    )
    shapes = [*_captions(study, in_counts), *axes.grid(_dates(study, axes), y_labels)]
    partial = [period.partial for period in study.periods]
    for position, (name, curve, colour) in enumerate(zip(names, curves, _COLOURS, strict=False)):
        shapes += _curve(list(map(axes.point, days, curve)), partial, colour)
        at = key_left, axes.top + 8 + position * 36
        shapes += [Line(key_line(at), colour, _LINE_WIDTH), key_label(at, name)]
    return rendered(shapes, _WIDTH, _HEIGHT, kind)


def _captions(study: Study, in_counts: bool) -> Iterator[Shape]:
    size = fitted(study.heading, 28, _WIDTH - 2 * _MARGIN, bold=True)
    yield Text((_MARGIN, 48), study.heading, size, bold=True)
    measure = f"Papers a {study.per}" if in_counts else "Share of papers"
    yield Text((_MARGIN, 86), measure, TEXT_SIZE, FAINT)
    if any(period.partial for period in study.periods):
        note = f"A hollow point is a partial {study.per}."
        yield Text((_MARGIN, _HEIGHT - 18), note, TEXT_SIZE - 2, FAINT)


def _dates(study: Study, axes: Axes) -> dict[float, str]:
    every = ceil(len(study.periods) * _ROOM_FOR_A_DATE / (axes.right - axes.left))
    return {period.first.toordinal(): period.label for period in study.periods[::every]}


def _curve(points: list[Point], partial: list[bool], colour: str) -> Iterator[Shape]:
    """The line is dotted where it leads to a partial period."""
    yield Line(points, colour, _LINE_WIDTH, dash=4)
    for is_partial, pairs in groupby(zip(points, partial, strict=True), key=lambda pair: pair[1]):
        run = [point for point, _ in pairs]
        if is_partial:
            for point in run:
                yield from (Dot(point, 7, colour), Dot(point, 4.5, "white"))
            continue
        yield Line(run, colour, _LINE_WIDTH)
        if len(points) < _MOST_PERIODS_WITH_DOTS:
            yield from (Dot(point, 5, colour) for point in run)
