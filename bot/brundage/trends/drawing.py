"""What the charts share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, FAINT, GRID, ACCENT = "#1b1f24", "#57606a", "#d8dee4", "#c2410c"


@contextmanager
def house_style(font_size: float) -> Iterator[None]:
    """Text from papers stays text: `$` starts no formula, and a missing glyph is no alarm."""
    import matplotlib

    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        matplotlib.rc("text", parse_math=False, color=INK)
        matplotlib.rc("svg", fonttype="none")
        matplotlib.rc("font", size=font_size)
        matplotlib.rc("axes", edgecolor=GRID, labelcolor=FAINT, axisbelow=True)
        matplotlib.rc("axes.spines", top=False, right=False, left=False)
        matplotlib.rc("xtick", color=GRID, labelcolor=FAINT)
        matplotlib.rc("ytick", color=GRID, labelcolor=FAINT)
        yield


def rendered(figure: "Figure", kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind)
    return file.getvalue()


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
