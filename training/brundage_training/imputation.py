"""Filling in what a library's entry lacks beside a paper from arXiv."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from brundage.domain import Paper
from brundage_training.matrices import Features

_MOST_DONORS = 6000
_WORKS_AT_ONCE = 500


def imputed(works: Sequence[Paper], papers: Sequence[Paper]) -> list[Paper]:
    """Each work with the categories and comments of the paper that is nearest in its words.

    Otherwise a model would learn that the curator likes papers which have none.
    """
    if not works or not papers:
        return list(works)
    donors = papers[:: len(papers) // _MOST_DONORS + 1]
    x = Features.of([*works, *donors], ["text"]).x
    of_works, of_donors = x[: len(works)], x[len(works) :].T.tocsr()
    nearest = [
        np.argmax((of_works[start : start + _WORKS_AT_ONCE] @ of_donors).toarray(), axis=1)
        for start in range(0, len(works), _WORKS_AT_ONCE)
    ]
    filled = []
    for work, row in zip(works, np.concatenate(nearest), strict=True):
        donor = donors[row]
        abstract = work.abstract or donor.abstract
        filled.append(
            replace(work, abstract=abstract, categories=donor.categories, comments=donor.comments)
        )
    return filled
