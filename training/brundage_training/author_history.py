"""Building the authors' history from the examples."""

import numpy as np

from brundage.scoring.author_history import MOST_PAPERS_OF_AN_AUTHOR, AuthorHistory
from brundage.scoring.bylines import Bylines
from brundage.scoring.terms import Array
from brundage_training.examples import Examples
from brundage_training.validation import spread_of


def author_history(examples: Examples, bylines: Bylines, margins: Array) -> AuthorHistory:
    """`margins` say how like the picks each paper is, by fits that had not seen its label."""
    order = np.lexsort((bylines.rows, bylines.keys))
    keys, counts = np.unique(bylines.keys, return_counts=True)
    later_papers = np.repeat(np.cumsum(counts), counts) - np.arange(len(order)) - 1
    fit = (margins - margins.mean()) / spread_of(margins)
    return AuthorHistory(
        keys=keys,
        lengths=np.minimum(counts, MOST_PAPERS_OF_AN_AUTHOR),
        papers=bylines.rows[order][later_papers < MOST_PAPERS_OF_AN_AUTHOR],
        days=bylines.days,
        liked=examples.liked,
        emphasis=examples.emphasis,
        sample_weight=np.maximum(examples.sample_weight, 1),
        # Rounded so that the file packs small.
        fit=np.round(fit * 8) / 8,
        team_sizes=np.maximum(bylines.sizes, 1),
    )
