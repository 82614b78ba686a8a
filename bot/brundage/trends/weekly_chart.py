"""The picture in the weekly thread: a row of bars for each term, in type that suits a phone.

It is drawn with Pillow, because importing matplotlib takes longer than finding the buzzwords.
"""

import io
from datetime import date, timedelta
from functools import cache
from importlib.metadata import distribution

from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from brundage.domain import Buzzword, Image, WeeklyEdition
from brundage.trends.drawing import ACCENT, FAINT, INK, shortened

# In pixels. A phone shows about three of them in each of its points.
_WIDTH, _MARGIN, _HEADING, _CAPTION, _BARS, _FOOT = 1080, 54, 160, 150, 120, 76
_TEXT, _TITLE, _DASH = 38, 44, 10
_PAST = "#aab4bf"
_LONGEST_ALT_TEXT = 1000  # X's limit, which is the lowest.


def weekly_chart(edition: WeeklyEdition) -> Image:
    row = _CAPTION + _BARS + 220 // len(edition.buzzwords) ** 2
    height = _HEADING + row * len(edition.buzzwords) + _FOOT
    picture = Picture.new("RGB", (_WIDTH, height), "white")
    pen = ImageDraw.Draw(picture)
    _write_title(pen, 40, f"Rising on arXiv, week of {_day(edition.day)}", INK)
    pen.text((_MARGIN, 100), "Titles a week. Dashes mark the usual.", FAINT, _font(_TEXT))
    for position, rise in enumerate(edition.buzzwords):
        top = _HEADING + position * row
        _write_title(pen, top + 26, shortened(rise.term, 48), ACCENT)
        pen.text((_MARGIN, top + 82), _figures(rise), INK, _font(_TEXT))
        _draw_bars(pen, rise, top + _CAPTION, top + row)
    first = edition.day - timedelta(weeks=len(edition.buzzwords[0].curve) - 1)
    foot = height - _FOOT + 14
    pen.text((_MARGIN, foot), _day(first), FAINT, _font(_TEXT))
    pen.text((_WIDTH - _MARGIN, foot), _day(edition.day), FAINT, _font(_TEXT), anchor="ra")
    file = io.BytesIO()
    picture.save(file, "png")
    return Image(file.getvalue(), _alt_text(edition))


def _write_title(pen: ImageDraw.ImageDraw, top: int, text: str, colour: str) -> None:
    room = (_WIDTH - 2 * _MARGIN) / _font(_TITLE, "-Bold").getlength(text)
    pen.text((_MARGIN, top), text, colour, _font(int(_TITLE * min(1, room)), "-Bold"))


def _draw_bars(pen: ImageDraw.ImageDraw, rise: Buzzword, top: int, bottom: int) -> None:
    step, scale = (_WIDTH - 2 * _MARGIN) / len(rise.curve), (bottom - top) / max(rise.curve)
    for week, count in enumerate(rise.curve):
        left = _MARGIN + (week + 0.1) * step
        colour = ACCENT if week >= len(rise.curve) - rise.weeks else _PAST
        pen.rectangle((left, bottom - count * scale, left + 0.8 * step, bottom + 1), colour)
    latest = (_WIDTH - _MARGIN - step / 2, bottom - rise.curve[-1] * scale - 6)
    pen.text(latest, f"{rise.curve[-1]:,}", INK, _font(_TEXT), anchor="ms")
    usual = bottom - rise.usual / rise.weeks * scale
    for left in range(_MARGIN, _WIDTH - _MARGIN - _DASH, 2 * _DASH):
        pen.line((left, usual, left + _DASH, usual), INK, 3)


@cache
def _font(size: int, weight: str = "") -> ImageFont.FreeTypeFont:
    file = f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{weight}.ttf"
    return ImageFont.truetype(str(distribution("matplotlib").locate_file(file)), size)


def _figures(rise: Buzzword) -> str:
    period = "this week" if rise.weeks == 1 else f"in {rise.weeks} weeks"
    usual = "under 1" if rise.usual < 1 else f"{rise.usual:,.0f}"
    return f"{rise.count:,} titles {period}, usually {usual}"


def _alt_text(edition: WeeklyEdition) -> str:
    terms = " ".join(f"{shortened(rise.term, 60)}: {_figures(rise)}." for rise in edition.buzzwords)
    text = (
        f"Bar charts of the arXiv titles that held each rising term in the "
        f"{len(edition.buzzwords[0].curve)} weeks up to that of {_day(edition.day)}. {terms}"
    )
    return shortened(text, _LONGEST_ALT_TEXT)


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
