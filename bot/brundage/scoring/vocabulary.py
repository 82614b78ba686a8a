"""What a model knows of one field: its terms, and what each adds to the model's inputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from brundage.scoring.model_file import checked
from brundage.scoring.terms import Array, Bag

# Added to a paper's squared length, so that a lone word in a short field is not blown up.
_LENGTH_FLOOR = {"text": 400.0, "title": 50.0, "comments": 100.0, "authors": 1.0}
_EMBEDDING_LENGTH_FLOOR = 40.0


@dataclass(frozen=True)
class Vocabulary:
    """Sorted keys, and each term's inverse document frequency."""

    field: str
    keys: Array
    idf: Array

    def values(self, bag: Bag) -> tuple[Array, Array, Array]:
        """The rows, columns and values of the papers' TF-IDF vectors, column by column."""
        rows, columns, strengths = bag.known(self.keys)
        values = strengths * self.idf[columns]
        if self.field in _LENGTH_FLOOR:
            squares = np.bincount(rows, values * values, bag.size) + _LENGTH_FLOOR[self.field]
            values *= (squares**-0.5).astype(np.float32)[rows]
        return rows, columns, values


@dataclass(frozen=True)
class Projection:
    """A linear map from a field's TF-IDF vector to a model's members and embedding.

    `members` has a row for every term. `vectors` has one for each of the `embedded` columns, in
    whole numbers so that it packs small.
    """

    vocabulary: Vocabulary
    members: Array
    embedded: Array
    vectors: Array

    @property
    def width(self) -> int:
        return int(self.members.shape[1] + self.vectors.shape[1])

    def apply(self, bag: Bag) -> tuple[Array, Array]:
        """Each paper's outputs, and what its embedding was multiplied by to reach unit length."""
        rows, columns, values = self.vocabulary.values(bag)
        members = [np.bincount(rows, values * one[columns], bag.size) for one in self.members.T]
        embeddings, shrink = normalised(self._vector_sums(bag.size, rows, columns, values))
        return np.column_stack([*members, embeddings]), shrink[:, 0]

    def term_weights(self, gradients: Array, shrink: float, columns: Array) -> Array:
        """What each of these terms is worth, given what each output is worth."""
        split = self.members.shape[1]
        weights: Array = self.members[columns] @ gradients[:split]
        indices = self._vector_rows[columns]
        weights[indices >= 0] += (
            self.vectors[indices[indices >= 0]] @ gradients[split : self.width] * shrink
        )
        return weights

    @cached_property
    def _vector_rows(self) -> Array:
        indices = np.full(len(self.members), -1, np.int32)
        indices[self.embedded] = np.arange(len(self.embedded))
        return indices

    def _vector_sums(self, size: int, rows: Array, columns: Array, values: Array) -> Array:
        indices = self._vector_rows[columns]
        kept = np.flatnonzero(indices >= 0)
        return weighted_sums(size, rows[kept], indices[kept], values[kept], self.vectors)

    def arrays(self) -> dict[str, Array]:
        field = self.vocabulary.field
        return {
            f"{field}.keys": self.vocabulary.keys,
            f"{field}.rarity": self.vocabulary.idf.astype(np.float16),
            f"{field}.members": self.members.T.astype(np.float16),
            f"{field}.common": self.embedded.astype(np.int32),
            f"{field}.themes": self.vectors,
        }


def read_projection(arrays: Mapping[str, Array], field: str) -> Projection:
    keys = checked(arrays, f"{field}.keys", np.uint32, None)
    idf = checked(arrays, f"{field}.rarity", np.float16, len(keys))
    members = checked(arrays, f"{field}.members", np.float16, None, len(keys))
    embedded = checked(arrays, f"{field}.common", np.int32, None)
    vectors = checked(arrays, f"{field}.themes", np.int8, len(embedded), None)
    if (np.diff(embedded, prepend=-1, append=len(keys)) <= 0).any() or (
        keys[1:] <= keys[:-1]
    ).any():
        raise ValueError(f"the terms of its field {field} are out of order")
    vocabulary = Vocabulary(field, keys, idf.astype(np.float32))
    return Projection(vocabulary, members.astype(np.float32).T, embedded, vectors)


def weighted_sums(size: int, rows: Array, indices: Array, values: Array, vectors: Array) -> Array:
    """A sparse matrix of `size` rows times `vectors`. Importing SciPy would take longer."""
    # Narrow integers are sorted by radix, which is several times as fast.
    order = np.argsort(rows.astype(np.min_scalar_type(size)), kind="stable")
    indices, values = indices[order], values[order].astype(np.float32)
    sums = np.zeros((size, vectors.shape[1]), np.float32)
    if len(order):
        bounds = np.searchsorted(rows[order], range(size + 1)).tolist()
        for row, (start, end) in enumerate(pairwise(bounds)):
            terms = vectors.take(indices[start:end], axis=0).astype(np.float32)
            sums[row] = values[start:end] @ terms
    return sums


def normalised(sums: Array) -> tuple[Array, Array]:
    """Papers' embeddings at about unit length, and what they were multiplied by."""
    shrink = ((sums * sums).sum(1, keepdims=True) + _EMBEDDING_LENGTH_FLOOR) ** -0.5
    return sums * shrink, shrink
