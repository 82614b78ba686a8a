"""The run of ids that one listing takes up. arXiv numbers a day's papers in order of submission."""

from collections.abc import Iterable

from brundage.text.ids import id_order

# Fewer papers do not show where a listing ends.
FEWEST_PAPERS = 30
# An id this far from the others belongs to another listing, and its day was estimated wrongly.
_WIDEST_GAP = 300


def serial(paper_id: str) -> int:
    """A number that grows by one from each id of a month to the next; -1 for an old-style id."""
    year, month, number = id_order(paper_id) or (0, 0, -1)
    return (year * 12 + month) * 10**6 + number


def listing_of(serials: Iterable[int]) -> range | None:
    """From the first to the last of the longest run among one day's serials."""
    runs: list[list[int]] = []
    for number in sorted(set(serials)):
        if not runs or number - runs[-1][-1] > _WIDEST_GAP:
            runs.append([])
        runs[-1].append(number)
    longest = max(runs, key=len, default=[])
    return range(longest[0], longest[-1] + 1) if len(longest) >= FEWEST_PAPERS else None
