"""What a network will know, and the word vectors that it starts from."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from brundage.domain import Paper
from brundage.scoring.batch import batches
from brundage.scoring.cnn.inputs import BLANK, Lexicon, padded_words
from brundage.scoring.cnn.network import DIMENSIONS
from brundage.scoring.cnn.scorer import MOST_TRAITS, MOST_WORDS
from brundage.scoring.terms import Array
from brundage_training.matrices import papers_per_term

_FEWEST_PAPERS = 3
_MOST_AUTHORS_KNOWN = 60_000
_PAPERS_SAMPLED = 25_000


def learn_lexicon(papers: Sequence[Paper], use_authors: bool) -> Lexicon:
    """Blind to labels: were picks favoured, being known at all would give a pick away."""
    sample = papers[:: _stride(len(papers))]
    counts = Counter(word for paper in sample for word in {*map(str.lower, padded_words(paper))})
    del counts[""]
    # Ties are broken by spelling, since a set's order differs from one process to the next.
    ranked = sorted(counts, key=lambda word: (-counts[word], word))[:MOST_WORDS]
    return Lexicon(
        [word for word in ranked if counts[word] >= _FEWEST_PAPERS],
        _commonest(papers, "authors", _MOST_AUTHORS_KNOWN if use_authors else 0),
        _commonest(sample, "traits", MOST_TRAITS),
    )


def word_vectors(words: Array, known: int) -> Array:
    """Latent semantic analysis: words that share papers get similar vectors. No label is used."""
    words = words[:: _stride(len(words))]
    rows, positions = np.nonzero(words != BLANK)
    counts = sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows, words[rows, positions])), (len(words), known + 1)
    )
    vectors = np.zeros((known + 1, DIMENSIONS), np.float32)
    if not counts.nnz:
        return vectors
    idf = np.log((len(words) + 1) / (np.bincount(counts.indices, minlength=known + 1) + 1))
    counts.data = ((1 + np.log(counts.data)) * idf[counts.indices]).astype(np.float32)
    _, _, topics = randomized_svd(normalize(counts), DIMENSIONS + 1, n_iter=3, random_state=0)
    # The first topic is only how common each word is.
    vectors[:, : len(topics) - 1] = topics[1:].T
    # Words of every abstract fade out; the others have entries of about one size.
    lengths = np.minimum(idf / 3, 1) * DIMENSIONS**0.5 / 2
    scaled: Array = normalize(vectors) * lengths[:, None].astype(np.float32)
    scaled[BLANK] = 0
    return scaled


def _stride(papers: int) -> int:
    return math.ceil(papers / _PAPERS_SAMPLED)


def _commonest(papers: Sequence[Paper], field: str, most: int) -> Array:
    keys, counts = papers_per_term([batch.bag(field) for batch in batches(papers)], _FEWEST_PAPERS)
    return np.sort(keys[np.argsort(-counts, kind="stable")[:most]])
