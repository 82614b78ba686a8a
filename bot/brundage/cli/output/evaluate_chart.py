"""An evaluation's precision-recall chart."""

from matplotlib.figure import Figure

from brundage.cli.output.evaluate import measured_days
from brundage.trends.drawing import ACCENT, FAINT, GRID, INK, house_style, rendered
from brundage.tuning.evaluate import BASELINE, CHANCE, MODEL, WITHOUT_AUTHORS, Evaluation

_LINES = {MODEL: (ACCENT, "-"), WITHOUT_AUTHORS: (ACCENT, ":"), BASELINE: (INK, "-")}


def draw_chart(found: Evaluation, kind: str) -> bytes:
    """`kind` is png, svg or pdf."""
    own_name = found.model.name + (", refitted" if found.refitted else "")

    def label(name: str) -> str:
        shown = own_name if name == MODEL else name
        return f"{shown}: {found.figures[name].average_precision:.3f}"

    with house_style(10):
        figure = Figure(figsize=(7, 5.6), dpi=150, layout="constrained")
        axes = figure.subplots()
        for name, (recall, precision) in found.curves.items():
            colour, dashes = _LINES[name]
            width = 2 if name == MODEL else 1.2
            axes.plot(recall, precision, dashes, color=colour, linewidth=width, label=label(name))
        chance = found.figures[CHANCE].average_precision
        axes.axhline(chance, color=FAINT, linestyle="--", linewidth=1, label=label(CHANCE))
        cut = found.figures[MODEL].at_threshold
        if cut.precision is not None:
            mark = f"threshold {found.feed.threshold:g}"
            axes.plot(cut.recall, cut.precision, "o", color=ACCENT, mec="white", ms=9, label=mark)
        axes.set(xlim=(0, 1), ylim=(0, 1.02))
        axes.set_xlabel("Recall: the share of the curator's picks that are found")
        axes.set_ylabel("Precision: the share of those found that are picks")
        axes.grid(color=GRID, linewidth=0.6)
        axes.set_title(measured_days(found), loc="left", color=FAINT, fontsize=10)
        figure.suptitle(
            f"Finding {found.curator}'s picks on later days", x=0.015, ha="left", size=13
        )
        figure.legend(title="Average precision", loc="outside lower center", ncols=2, frameon=False)
        return rendered(figure, kind)
