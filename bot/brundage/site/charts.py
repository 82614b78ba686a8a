"""The geometry of charts, as SVG paths in a box of 100 by 100 that the page stretches."""

from collections.abc import Sequence

_BOX = 100
_BAR_SHARE = 0.72
_LOWEST_BAR = 1.5  # A week with none still shows as a week.


def bars(counts: Sequence[int], first: int = 0, end: int | None = None) -> str:
    """The bars of `counts[first:end]`, placed and scaled as among all of them."""
    step, top = _BOX / max(len(counts), 1), max(counts, default=0) or 1
    width = step * _BAR_SHARE
    return "".join(
        f"M{index * step:.1f} {_BOX}v-{max(_BOX * count / top, _LOWEST_BAR):.1f}"
        f"h{width:.1f}V{_BOX}z"
        for index, count in list(enumerate(counts))[first:end]
    )
