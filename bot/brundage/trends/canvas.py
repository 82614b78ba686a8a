"""Text, lines and shapes, drawn as PNG or PDF with Pillow, or written as SVG.

Coordinates are pixels from the top left corner. The font comes with the package, so a chart
looks the same on every machine, and has Greek, Cyrillic and mathematical signs.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import dist
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image, ImageDraw, ImageFont

INK, FAINT, GRID, ACCENT = "#1b1f24", "#57606a", "#d8dee4", "#c2410c"
Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

_FONTS = Path(__file__).with_name("fonts")
_PILLOW_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_PIXELS_AN_INCH = 150
# Pillow leaves slanting lines jagged, so they are drawn this many times too large and shrunk.
_OVERSAMPLING = 3


@dataclass(frozen=True)
class Text:
    """`at` is on the baseline."""

    at: Point
    text: str
    size: int
    colour: str = INK
    anchor: Anchor = "start"
    bold: bool = False


@dataclass(frozen=True)
class Line:
    """`dash` is the length of each dash and each gap, or 0 for a solid line."""

    points: Sequence[Point]
    colour: str
    width: float
    dash: float = 0


@dataclass(frozen=True)
class Dot:
    at: Point
    radius: float
    colour: str


@dataclass(frozen=True)
class Box:
    top_left: Point
    bottom_right: Point
    colour: str


Shape = Text | Line | Dot | Box


def rendered(shapes: Sequence[Shape], width: int, height: int, kind: str) -> bytes:
    """The bytes of a `png`, `svg` or `pdf` file. A PDF holds a picture of 450 dots an inch."""
    if kind == "svg":
        return _svg(shapes, width, height)
    scale = _OVERSAMPLING if kind == "pdf" or any(map(_needs_smoothing, shapes)) else 1
    picture = Image.new("RGB", (width * scale, height * scale), "white")
    pen = ImageDraw.Draw(picture)
    for shape in shapes:
        _draw(pen, shape, scale)
    file = io.BytesIO()
    if kind == "pdf":
        picture.save(file, "pdf", resolution=_PIXELS_AN_INCH * scale, quality=90)
    else:
        picture.reduce(scale).save(file, "png")
    return file.getvalue()


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _font(size, bold).getlength(text)


def fitted(text: str, size: int, room: float, bold: bool = False) -> int:
    """The size, no larger than `size`, at which the text fits in `room`."""
    return max(1, int(size * min(1, room / max(1, text_width(text, size, bold)))))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def _needs_smoothing(shape: Shape) -> bool:
    if isinstance(shape, Line):
        return any(a[0] != b[0] and a[1] != b[1] for a, b in pairwise(shape.points))
    return isinstance(shape, Dot)


def _draw(pen: ImageDraw.ImageDraw, shape: Shape, scale: int) -> None:
    def scaled(point: Point) -> Point:
        return point[0] * scale, point[1] * scale

    match shape:
        case Text(at, text, size, colour, anchor, bold):
            pen.text(scaled(at), text, colour, _font(size * scale, bold), _PILLOW_ANCHORS[anchor])
        case Line(points, colour, width, dash):
            for part in _dashes(points, dash) if dash else [points]:
                pen.line(list(map(scaled, part)), colour, round(width * scale), "curve")
        case Dot((x, y), radius, colour):
            pen.ellipse(
                [scaled((x - radius, y - radius)), scaled((x + radius, y + radius))], colour
            )
        case Box(top_left, bottom_right, colour):
            pen.rectangle([scaled(top_left), scaled(bottom_right)], colour)


def _dashes(points: Sequence[Point], dash: float) -> Iterator[list[Point]]:
    """The drawn parts of a dashed line, whose pattern runs on around its corners."""
    left, is_drawn = dash, True
    for start, end in pairwise(points):
        while (length := dist(start, end)) > left:
            share = left / length
            stop = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
            if is_drawn:
                yield [start, stop]
            start, left, is_drawn = stop, dash, not is_drawn
        if is_drawn:
            yield [start, end]
        left -= length


def _svg(shapes: Sequence[Shape], width: int, height: int) -> bytes:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    root.attrib |= {
        "width": f"{width / _PIXELS_AN_INCH}in",
        "font-family": "DejaVu Sans, sans-serif",
    }

    def add(tag: str, **attributes: str | float) -> Element:
        element = SubElement(root, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else f"{value:g}")
        return element

    for shape in (Box((0, 0), (width, height), "white"), *shapes):
        match shape:
            case Text((x, y), text, size, colour, anchor, bold):
                element = add("text", x=x, y=y, font_size=size, fill=colour, text_anchor=anchor)
                element.set("font-weight", "bold" if bold else "normal")
                element.text = text
            case Line(points, colour, thickness, dash):
                path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
                line = add("polyline", points=path, stroke=colour, stroke_width=thickness)
                line.attrib |= {"fill": "none", "stroke-dasharray": f"{dash:g}"}
            case Dot((x, y), radius, colour):
                add("circle", cx=x, cy=y, r=radius, fill=colour)
            case Box((left, top), (right, bottom), colour):
                add("rect", x=left, y=top, width=right - left, height=bottom - top, fill=colour)
    svg: bytes = tostring(root, "utf-8")
    return svg
