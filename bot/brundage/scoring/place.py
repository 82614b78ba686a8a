"""A paper's place in its day's listing.

The last ids go to papers sent just before the deadline, which head arXiv's page of recent papers.
The first go to those that moderators had held.
"""

from collections.abc import Sequence

import numpy as np

from brundage.domain import Paper
from brundage.scoring.terms import Array
from brundage.text.listings import serial

# Both are 0 in the middle of a listing, and where the listing is not known.
PLACES = ("has one of the last ids of its day", "has one of the first ids of its day")
LATE = PLACES[0]
# In ids from each end: where the effect has faded, and within what distance it is much the same.
_REACH, _SPAN = np.array([300, 200]), np.array([5, 20])


def is_placed(paper: Paper) -> bool:
    return paper.listing is not None and serial(paper.id) in paper.listing


def places(papers: Sequence[Paper]) -> Array:
    """A row for each paper, with a column for each of `PLACES`."""
    distances = np.tile(_REACH, (len(papers), 1))
    for row, paper in enumerate(papers):
        if paper.listing and (number := serial(paper.id)) in paper.listing:
            distances[row] = paper.listing[-1] - number, number - paper.listing[0]
    nearness: Array = np.log((_REACH + _SPAN) / (np.minimum(distances, _REACH) + _SPAN))
    return nearness
