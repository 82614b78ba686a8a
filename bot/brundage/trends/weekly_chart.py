"""The picture in the weekly thread: a row of bars for each term, in type that suits a phone."""

from collections.abc import Iterator
from datetime import date

from brundage.domain import Buzzword, Image, TermState, WeeklyEdition
from brundage.text.buzzwords import STATE_NAMES, figures, what_was_read
from brundage.text.weeks import weeks_before
from brundage.trends.canvas import (
    ACCENT,
    FAINT,
    INK,
    Box,
    Line,
    Shape,
    Text,
    fitted,
    rendered,
    shortened,
    text_width,
)

# In pixels. A phone shows about three of them in each of its points.
_WIDTH, _MARGIN, _HEADING, _CAPTION, _BARS, _FOOT = 1080, 54, 206, 150, 90, 76
_ROOM, _RIGHT = _WIDTH - 2 * _MARGIN, _WIDTH - _MARGIN
_TEXT, _TITLE = 36, 44
_PAST = "#aab4bf"
_COLOURS = {TermState.NEW: ACCENT, TermState.CLIMBING: "#15803d", TermState.COOLED: "#1d4ed8"}
_LONGEST_ALT_TEXT = 1000  # X's limit, which is the lowest.


def weekly_chart(edition: WeeklyEdition) -> Image:
    buzzwords = edition.buzzwords
    row = _CAPTION + _BARS + 250 // len(buzzwords) ** 2
    height = _HEADING + row * len(buzzwords) + _FOOT
    weeks = max(len(buzzword.curve) for buzzword in buzzwords)
    shapes: list[Shape] = [
        _line_of_text(80, f"arXiv buzzwords, week of {_day(edition.day)}", _TITLE, bold=True),
        _line_of_text(134, what_was_read(edition), _TEXT, FAINT),
        _line_of_text(182, "A bar is a week. Dashes mark the usual.", _TEXT, FAINT),
        Text((_MARGIN, height - 28), _day(weeks_before(edition.day, weeks - 1)), _TEXT, FAINT),
        Text((_RIGHT, height - 28), _day(edition.day), _TEXT, FAINT, "end"),
    ]
    for position, buzzword in enumerate(buzzwords):
        top = _HEADING + position * row
        shapes += _caption(buzzword, top)
        shapes += _bars(buzzword, _ROOM / weeks, top + _CAPTION, top + row)
    return Image(rendered(shapes, _WIDTH, height, "png"), _alt_text(edition, weeks))


def _line_of_text(y: int, text: str, size: int, colour: str = INK, bold: bool = False) -> Text:
    text = shortened(text, 80)
    return Text((_MARGIN, y), text, fitted(text, size, _ROOM, bold), colour, bold=bold)


def _caption(buzzword: Buzzword, top: int) -> Iterator[Shape]:
    colour, state = _COLOURS[buzzword.state], STATE_NAMES[buzzword.state].lower()
    term = shortened(buzzword.term, 48)
    size = fitted(term, _TITLE, _ROOM - text_width(f"  {state}", _TEXT), bold=True)
    yield Text((_MARGIN, top + 68), term, size, colour, bold=True)
    yield Text((_MARGIN + text_width(term, size, True), top + 68), f"  {state}", _TEXT, colour)
    yield _line_of_text(top + 116, figures(buzzword), _TEXT)


def _bars(buzzword: Buzzword, step: float, top: int, bottom: int) -> Iterator[Shape]:
    usual = buzzword.usual / buzzword.weeks
    scale = (bottom - top) / max(1, usual, *buzzword.curve)
    for age, count in enumerate(reversed(buzzword.curve)):
        right = _RIGHT - (age + 0.1) * step
        colour = _COLOURS[buzzword.state] if age < buzzword.weeks else _PAST
        yield Box((right - 0.8 * step, bottom - count * scale), (right, bottom + 1), colour)
    yield Line([(_MARGIN, bottom - usual * scale), (_RIGHT, bottom - usual * scale)], INK, 3, 10)
    # The latest count stands clear of its taller neighbours.
    above = bottom - max(usual, *buzzword.curve[-2:]) * scale - 8
    yield Text((_RIGHT - step / 2, above), f"{buzzword.curve[-1]:,}", _TEXT, anchor="middle")


def _alt_text(edition: WeeklyEdition, weeks: int) -> str:
    text = (
        f"Bar charts of the arXiv papers that held each term in the {weeks} weeks up to that of "
        f"{_day(edition.day)}."
    )
    for buzzword in edition.buzzwords:
        state = STATE_NAMES[buzzword.state].lower()
        text += f" {shortened(buzzword.term, 60)}, {state}: {figures(buzzword)}."
    return shortened(text, _LONGEST_ALT_TEXT)


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
