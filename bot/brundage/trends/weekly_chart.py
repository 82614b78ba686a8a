"""The picture in the weekly thread: one row of bars for each term, in type that suits a phone."""

from datetime import date, timedelta

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from brundage.domain import Image, Rise, WeeklyEdition
from brundage.trends.drawing import ACCENT, FAINT, INK, house_style, rendered, shortened

# In inches. A phone shows the picture at about its real size.
_WIDTH, _MARGIN, _HEADING, _ROW, _BARS, _FOOT = 4.0, 0.2, 0.62, 1.0, 0.5, 0.25
_DOTS_PER_INCH = 270
_PAST = "#aab4bf"
_LONGEST_ALT_TEXT = 1000  # X's limit, which is the lowest.


def weekly_chart(edition: WeeklyEdition) -> Image:
    row = _ROW + 0.8 / len(edition.rises) ** 2
    height = _HEADING + row * len(edition.rises) + _FOOT
    with house_style(font_size=10):
        figure = Figure((_WIDTH, height), _DOTS_PER_INCH)
        left, inches = _MARGIN / _WIDTH, 1 / height
        heading = f"Rising on arXiv, week of {_day(edition.day)}"
        figure.text(left, 1 - 0.3 * inches, heading, size=11.5, weight="bold")
        figure.text(left, 1 - 0.5 * inches, "Titles a week. Dashes mark the usual.", color=FAINT)
        for place, rise in enumerate(edition.rises):
            top = 1 - (_HEADING + place * row) * inches
            name = shortened(rise.term, 32)
            figure.text(left, top - 0.24 * inches, name, size=12, weight="bold", color=ACCENT)
            figure.text(left, top - 0.43 * inches, _figures(rise))
            bars = (row - _ROW + _BARS) * inches
            _draw_bars(figure.add_axes((left, top - row * inches, 1 - 2 * left, bars)), rise)
        first = edition.day - timedelta(weeks=len(edition.rises[0].curve) - 1)
        figure.text(left, 0.07 * inches, _day(first), color=FAINT)
        figure.text(1 - left, 0.07 * inches, _day(edition.day), color=FAINT, ha="right")
        return Image(rendered(figure, "png"), _alt_text(edition))


def _draw_bars(axes: Axes, rise: Rise) -> None:
    weeks = len(rise.curve)
    colours = [ACCENT if week >= weeks - rise.weeks else _PAST for week in range(weeks)]
    axes.bar(range(weeks), rise.curve, width=0.8, color=colours)
    axes.axhline(rise.usual / rise.weeks, color=INK, linewidth=0.8, dashes=(3, 2), clip_on=False)
    axes.text(weeks - 1, rise.curve[-1], f"{rise.curve[-1]:,}", ha="center", va="bottom")
    axes.set(xlim=(-0.5, weeks - 0.5), ylim=(0, 1.05 * max(rise.curve)))
    axes.set_axis_off()


def _figures(rise: Rise) -> str:
    period = "this week" if rise.weeks == 1 else f"in {rise.weeks} weeks"
    usual = "under 1" if rise.usual < 1 else f"{rise.usual:,.0f}"
    return f"{rise.count:,} titles {period}, usually {usual}"


def _alt_text(edition: WeeklyEdition) -> str:
    terms = " ".join(f"{shortened(rise.term, 60)}: {_figures(rise)}." for rise in edition.rises)
    text = (
        f"Bar charts of the arXiv titles that held each rising term in the "
        f"{len(edition.rises[0].curve)} weeks up to that of {_day(edition.day)}. {terms}"
    )
    return shortened(text, _LONGEST_ALT_TEXT)


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
