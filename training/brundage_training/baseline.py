"""The 2017 bot's logistic recipe, which `evaluate` puts beside a model.

An L1 logistic regression on TF-IDF 1-3-grams, authors and the primary category.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from brundage.domain import Paper
from brundage.scoring.terms import Array, look_up
from brundage_training.examples import Examples

_FOLDS = 3
# Hashing spares a dictionary of millions of phrases; in so wide a range they hardly ever collide.
_HASHES = 2**31 - 1


def baseline_scores(earlier: Examples, papers: Sequence[Paper]) -> Array | None:
    """Margins for `papers`. None if `earlier` has too little to learn from."""
    if min(earlier.picks, len(earlier) - earlier.picks) < _FOLDS:
        return None
    phrases = CountVectorizer(stop_words="english", ngram_range=(1, 3)).build_analyzer()
    both = earlier.papers, papers
    texts = _counts(*both, lambda paper: phrases(f"{paper.title}. {paper.abstract}"), 30)
    if texts[0].shape[1]:
        weighting = TfidfTransformer().fit(texts[0])
        texts = [weighting.transform(counts) for counts in texts]
    authors = _counts(*both, lambda paper: list(set(paper.authors)), 3)
    categories = _counts(*both, lambda paper: [" ".join(paper.categories[:1])], 1)
    known, new = (
        sparse.hstack(parts, format="csr") for parts in zip(texts, authors, categories, strict=True)
    )
    model = LogisticRegression(
        l1_ratio=1, solver="liblinear", class_weight="balanced", random_state=0
    )
    search = GridSearchCV(model, {"C": [0.1, 0.3, 1]}, scoring="average_precision", cv=_FOLDS)
    margins: Array = search.fit(known, earlier.liked).decision_function(new)
    return margins


def _counts(
    earlier: Sequence[Paper],
    later: Sequence[Paper],
    terms: Callable[[Paper], list[str]],
    fewest_papers: int,
) -> list[sparse.csr_matrix]:
    """For both sets of papers, how often each has the terms that enough earlier ones have."""
    hasher = FeatureHasher(_HASHES, input_type="string", alternate_sign=False, dtype=np.float32)
    hashed = [hasher.transform(map(terms, papers)) for papers in (earlier, later)]
    keys, papers_with = np.unique(hashed[0].indices, return_counts=True)
    return [_columns(counts, keys[papers_with >= fewest_papers]) for counts in hashed]


def _columns(counts: sparse.csr_matrix, keys: Array) -> sparse.csr_matrix:
    indices, found = look_up(keys, counts.indices)
    starts = np.searchsorted(np.flatnonzero(found), counts.indptr)
    shape = counts.shape[0], len(keys)
    return sparse.csr_matrix((counts.data[found], indices[found], starts), shape)
