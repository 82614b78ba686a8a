"""Papers as one sparse matrix, with the vocabularies that scoring will use."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from brundage.domain import Paper
from brundage.parallel import in_parallel
from brundage.scoring.batch import batches
from brundage.scoring.terms import Array, Bag, label_keys, look_up, word_keys
from brundage.scoring.traits import category_traits
from brundage.scoring.vocabulary import Projection, Vocabulary

Matrix: TypeAlias = sparse.csr_array

_MOST_TERMS = {"text": 100_000, "authors": 100_000}
_MOST_OTHER_TERMS = 25_000
_KEYS_A_RANGE = 200_000
_PAPERS_FOR_WORDS = 10_000
_FEWEST_PAPERS = {"text": 3, "title": 3, "comments": 3, "traits": 3, "style": 3, "authors": 2}


@dataclass(frozen=True)
class Features:
    """`x` has a row for each paper, and the columns of each vocabulary in turn.

    The text comes first, and `is_word` tells its single words from its pairs.
    """

    vocabularies: Sequence[Vocabulary]
    x: Matrix
    is_word: Array
    category_columns: Array

    @classmethod
    def of(cls, papers: Sequence[Paper], fields: Sequence[str]) -> "Features":
        made = in_parallel(lambda batch: list(map(batch.bag, fields)), batches(papers))
        # Copied, since memory that another thread took is of no use to this one once it is freed.
        bags = list(map(deepcopy, made))
        vocabularies = [
            _vocabulary(field, [some[index] for some in bags]) for index, field in enumerate(fields)
        ]
        is_word = _are_words(vocabularies[0], papers[:: len(papers) // _PAPERS_FOR_WORDS + 1])
        listed = {paper.categories for paper in papers}
        categories = label_keys({trait for some in listed for trait in category_traits(some)})
        is_category = [
            np.isin(vocabulary.keys, categories) & (vocabulary.field == "traits")
            for vocabulary in vocabularies
        ]
        category_columns = np.flatnonzero(np.concatenate(is_category))
        return cls(vocabularies, _stacked(vocabularies, bags), is_word, category_columns)

    def commonest(self, field: str, most: int) -> tuple[Array, Array]:
        """The sorted keys of the field's commonest terms, and their columns of `x`, dense."""
        keys = next(one.keys for one in self.vocabularies if one.field == field)
        values = self.x[:, np.flatnonzero(self.by_field({field: 1}))]
        counts = np.bincount(values.indices, minlength=values.shape[1])
        columns = np.sort(np.argsort(-counts, kind="stable")[:most])
        return keys[columns], values[:, columns].toarray()

    def by_field(self, values: Mapping[str, float]) -> Array:
        """A value for each column: its field's, or 0."""
        each = [values.get(vocabulary.field, 0.0) for vocabulary in self.vocabularies]
        return np.repeat(each, [len(vocabulary.keys) for vocabulary in self.vocabularies])

    def projections(self, members: Array) -> list[Projection]:
        """For scoring. `members` has a row for each column of `x`."""
        ends = np.cumsum([len(vocabulary.keys) for vocabulary in self.vocabularies])
        no_terms, no_vectors = np.zeros(0, np.int32), np.zeros((0, 0), np.int8)
        parts = zip(self.vocabularies, np.split(members, ends[:-1]), strict=True)
        return [Projection(vocabulary, part, no_terms, no_vectors) for vocabulary, part in parts]


def _are_words(vocabulary: Vocabulary, papers: Sequence[Paper]) -> Array:
    """Which terms are single words of these papers."""
    is_word = np.zeros(len(vocabulary.keys), bool)
    for keys in in_parallel(lambda batch: word_keys(batch.texts("text")), batches(papers)):
        indices, found = look_up(vocabulary.keys, np.sort(keys))  # Faster in order.
        is_word[indices[found]] = True
    return is_word


def _stacked(vocabularies: Sequence[Vocabulary], bags: list[list[Bag]]) -> Matrix:
    """Filled in place as the bags are let go, since stacking would hold the matrix twice."""
    most = sum(len(bag.rows) for some in bags for bag in some)
    values, columns, ends = np.empty(most, np.float32), np.empty(most, np.int32), [0]

    def rows_of(some: list[Bag]) -> Matrix:
        return sparse.hstack(list(map(_matrix, vocabularies, some)), format="csr")

    for part in in_parallel(rows_of, (bags.pop(0) for _ in range(len(bags)))):
        index = slice(ends[-1], ends[-1] + part.nnz)
        values[index], columns[index] = part.data, part.indices
        ends += (index.start + part.indptr[1:]).tolist()
    shape = (len(ends) - 1, sum(len(vocabulary.keys) for vocabulary in vocabularies))
    return Matrix((values[: ends[-1]], columns[: ends[-1]], np.array(ends, np.int32)), shape=shape)


def _matrix(vocabulary: Vocabulary, bag: Bag) -> Matrix:
    rows, columns, values = vocabulary.values(bag)
    return Matrix((values, (rows, columns)), shape=(bag.size, len(vocabulary.keys)))


def papers_per_term(bags: Sequence[Bag], fewest: int) -> tuple[Array, Array]:
    """The sorted keys of the terms that so many papers use, and the number that use each."""
    # A range of keys at a time, since all the mentions together take as much memory as the matrix.
    ranges = sum(len(bag.keys) for bag in bags) // _KEYS_A_RANGE + 1
    edges = (np.arange(1, ranges) * 2**32 // ranges).astype(np.uint32)
    spans = [pairwise([0, *np.searchsorted(bag.keys, edges), len(bag.keys)]) for bag in bags]

    def counted(one_range: Iterable[tuple[int, int]]) -> tuple[Array, Array]:
        mentions = [
            np.repeat(bag.keys[first:end], np.diff(bag.starts[first : end + 1]))
            for bag, (first, end) in zip(bags, one_range, strict=True)
        ]
        keys, counts = np.unique(np.concatenate(mentions), return_counts=True)
        enough = np.flatnonzero(counts >= fewest)
        return keys[enough], counts[enough]

    keys, counts = zip(*in_parallel(counted, zip(*spans, strict=True)), strict=True)
    return np.concatenate(keys), np.concatenate(counts)


def _vocabulary(field: str, bags: Sequence[Bag]) -> Vocabulary:
    keys, counts = papers_per_term(bags, _FEWEST_PAPERS[field])
    kept = np.sort(np.argsort(-counts, kind="stable")[: _MOST_TERMS.get(field, _MOST_OTHER_TERMS)])
    papers = sum(bag.size for bag in bags)
    idf = 1 + np.log((papers + 1) / (counts[kept] + 1))
    if field in ("traits", "style", "authors"):
        idf = np.ones(len(kept))
    # Rounded as the model file will round it.
    return Vocabulary(field, keys[kept], idf.astype(np.float16).astype(np.float32))
