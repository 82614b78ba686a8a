"""A study as a line chart."""

from math import ceil, nan

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from brundage.trends.drawing import GRID, house_style, rendered, shortened
from brundage.trends.question import By
from brundage.trends.study import Study

_MOST_CURVES = 10
_MOST_TICKS = 8


def study_chart(study: Study, kind: str) -> bytes:
    """The bytes of a `png` or `svg` file."""
    with house_style(font_size=11):
        figure = Figure((9, 5), 150, layout="constrained")
        _draw(figure.add_subplot(), study)
        return rendered(figure, kind)


def _draw(axes: Axes, study: Study) -> None:
    in_counts = study.question.by is By.COUNT
    days = [period.first.toordinal() for period in study.periods]
    rows, lines = study.rows[:_MOST_CURVES], []
    for row in rows:
        values = row.counts if in_counts else study.shares(row)
        pairs = list(zip(values, study.periods, strict=True))
        (dotted,) = axes.plot(days, values, linestyle=":")
        colour = dotted.get_color()
        whole = [nan if period.partial else value for value, period in pairs]
        partial = [value if period.partial else nan for value, period in pairs]
        lines += axes.plot(days, whole, color=colour, marker="o" if len(days) < 40 else "", ms=4)
        axes.plot(days, partial, "o", color=colour, markerfacecolor="white")
    step = ceil(len(days) / _MOST_TICKS)
    axes.set_xticks(days[::step], [period.label for period in study.periods[::step]], size=10)
    axes.yaxis.set_major_formatter(
        StrMethodFormatter("{x:,.0f}") if in_counts else PercentFormatter(1)
    )
    axes.set_ylim(bottom=0)
    axes.set_ylabel(f"Papers a {study.per}" if in_counts else "Share of papers")
    axes.set_title(study.heading, loc="left", weight="bold")
    axes.grid(axis="y", color=GRID)
    if any(period.partial for period in study.periods):
        axes.set_xlabel(f"A hollow point is a partial {study.per}.", size=10)
    names = [shortened(row.name, 30) for row in rows]
    axes.legend(lines, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
