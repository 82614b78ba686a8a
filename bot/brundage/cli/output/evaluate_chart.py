"""An evaluation's precision-recall chart."""

from collections.abc import Iterator
from dataclasses import replace

from brundage.cli.output.evaluate import measured_days
from brundage.trends.canvas import ACCENT, FAINT, INK, Dot, Line, Shape, Text, fitted, rendered
from brundage.trends.line_chart import TEXT_SIZE, Axes, key_label, key_line
from brundage.tuning.evaluate import BASELINE, CHANCE, MODEL, WITHOUT_AUTHORS, Evaluation

_STYLES = {
    MODEL: Line((), ACCENT, 4),
    WITHOUT_AUTHORS: Line((), ACCENT, 2.5, dash=4),
    BASELINE: Line((), INK, 2.5),
    CHANCE: Line((), FAINT, 2, dash=9),
}
_WIDTH, _HEIGHT, _MARGIN = 1050, 920, 24
_AXES = Axes(left=76, top=160, right=1010, bottom=680, first=0, last=1, highest=1)
_KEY_TOP, _KEY_ROW = 834, 34


def draw_chart(found: Evaluation, kind: str) -> bytes:
    """`kind` is png, svg or pdf."""
    labels = {step / 5: f"{step / 5:.1f}" for step in range(6)}
    shapes = [*_captions(found), *_AXES.grid(labels, labels)]
    chance = found.figures[CHANCE].average_precision
    curves = {name: list(map(_AXES.point, *curve)) for name, curve in found.curves.items()}
    curves[CHANCE] = [_AXES.point(0, chance), _AXES.point(1, chance)]
    for position, (name, points) in enumerate(curves.items()):
        at, style = _in_key(position), _STYLES[name]
        shapes += [replace(style, points=points), replace(style, points=key_line(at))]
        shapes.append(key_label(at, _label(found, name)))
    cut = found.figures[MODEL].at_threshold
    if cut.precision is not None:
        at, point = _in_key(len(curves)), _AXES.point(cut.recall, cut.precision)
        shapes += [Dot(point, 11, "white"), Dot(point, 9, ACCENT)]
        shapes.append(Dot((at[0] + 22, at[1] - TEXT_SIZE / 3), 9, ACCENT))
        shapes.append(key_label(at, f"threshold {found.feed.threshold:g}"))
    return rendered(shapes, _WIDTH, _HEIGHT, kind)


def _captions(found: Evaluation) -> Iterator[Shape]:
    room = _WIDTH - 2 * _MARGIN
    title, days = f"Finding {found.curator}'s picks on later days", measured_days(found)
    yield Text((_MARGIN, 48), title, fitted(title, 28, room, bold=True), bold=True)
    yield Text((_MARGIN, 84), days, fitted(days, TEXT_SIZE, room), FAINT)
    precision = "Precision: the share of those found that are picks"
    yield Text((_MARGIN, _AXES.top - 24), precision, TEXT_SIZE, FAINT)
    recall = "Recall: the share of the curator's picks that are found"
    yield Text((_AXES.right, _AXES.bottom + 68), recall, TEXT_SIZE, FAINT, "end")
    yield Text((_MARGIN, _KEY_TOP - _KEY_ROW), "Average precision", TEXT_SIZE, bold=True)


def _in_key(position: int) -> tuple[float, float]:
    column, row = divmod(position, 3)
    return _MARGIN + column * 620, _KEY_TOP + row * _KEY_ROW


def _label(found: Evaluation, name: str) -> str:
    own_name = found.model.name + (", refitted" if found.refitted else "")
    return f"{own_name if name == MODEL else name}: {found.figures[name].average_precision:.3f}"
