"""Word vectors that come with the package, in which words for one subject lie close together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from brundage.scoring.batch import Batch
from brundage.scoring.terms import Array, Bag, look_up
from brundage.scoring.vocabulary import weighted_sums

SPACE_FILE = Path(__file__).with_name("models") / "topic-space.npz"

# A coordinate takes half a byte, and this is its zero.
_MIDDLE = 8
_TINY = 1e-9


@dataclass(frozen=True)
class Embeddings:
    """Texts' embeddings. A text with no known term has the direction zero."""

    directions: Array
    lengths: Array  # Of their TF-IDF vectors.
    sum_lengths: Array  # The lengths of the sums of their terms' vectors.


@dataclass(frozen=True)
class TopicSpace:
    """The term `keys[i]` has the vector `scales[i] * steps[i]`. `centre` is the usual paper."""

    keys: Array
    idf: Array
    steps: Array
    scales: Array
    centre: Array
    _embedded: WeakKeyDictionary[Batch, Embeddings] = field(default_factory=WeakKeyDictionary)

    def embed_papers(self, batch: Batch) -> Embeddings:
        """Worked out once for a batch, however many topics ask."""
        if batch not in self._embedded:
            self._embedded[batch] = self.embed(topic_bags(batch))
        return self._embedded[batch]

    def embed(self, bags: Sequence[Bag]) -> Embeddings:
        size = bags[0].size
        rows, columns, strengths = known_terms(bags, self.keys)
        values = strengths * self.idf[columns]
        pulls = values * self.scales[columns]
        sums = weighted_sums(size, rows, columns, pulls, self.steps)
        directions = unit(unit(sums) - self.centre) * sums.any(axis=1, keepdims=True)
        lengths = np.sqrt(np.bincount(rows, values * values, size))
        return Embeddings(directions, lengths, np.linalg.norm(sums, axis=1))

    def pulls(self, keys: Array, direction: Array) -> Array:
        """How far one mention of each term moves a text in this direction."""
        indices, found = look_up(self.keys, keys)
        along = self.steps[indices].astype(np.float32) @ direction
        pulls: Array = found * along * self.scales[indices] * self.idf[indices]
        return pulls

    def idf_of(self, keys: Array) -> Array:
        """A term that the space lacks counts as one of the rarest."""
        indices, found = look_up(self.keys, keys)
        return np.where(found, self.idf[indices], self.idf.max())

    def knows(self, keys: Array) -> Array:
        return look_up(self.keys, keys)[1]


def topic_bags(batch: Batch) -> list[Bag]:
    """All that a topic reads of papers. The text holds the title, which thus counts twice."""
    return [batch.bag("text"), batch.bag("title")]


def known_terms(bags: Sequence[Bag], vocabulary: Array) -> tuple[Array, Array, Array]:
    """As `Bag.known`, but summed over the bags and in the order of the rows."""
    found = zip(*(bag.known(vocabulary) for bag in bags), strict=True)
    rows, columns, strengths = map(np.concatenate, found)
    width = max(len(vocabulary), 1)
    cells, indices = np.unique(rows.astype(np.int64) * width + columns, return_inverse=True)
    return cells // width, cells % width, np.bincount(indices, strengths).astype(np.float32)


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + _TINY)
    return scaled


@cache
def shipped_space() -> TopicSpace:
    return read_space(SPACE_FILE)


def read_space(path: Path) -> TopicSpace:
    with np.load(path, allow_pickle=False) as arrays:
        packed = arrays["steps"]
        steps = np.hstack([packed >> 4, packed & 15]).view(np.int8) - _MIDDLE
        return TopicSpace(
            arrays["keys"], arrays["rarity"], steps, arrays["scales"], arrays["centre"]
        )


def write_space(space: TopicSpace, path: Path) -> None:
    high, low = np.hsplit((space.steps + _MIDDLE).astype(np.uint8), 2)
    np.savez(
        path,
        keys=space.keys,
        rarity=space.idf,
        steps=high << 4 | low,
        scales=space.scales,
        centre=space.centre,
    )


def rounded(vectors: Array) -> tuple[Array, Array]:
    """The steps and scales that come nearest to these vectors."""
    scales = (np.abs(vectors).max(axis=1) / (_MIDDLE - 1) + _TINY).astype(np.float32)
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales
