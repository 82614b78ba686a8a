"""The network's forward pass. `brundage_training.cnn.layers` builds the same one in Keras."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from brundage.scoring.cnn.inputs import LENGTH, TITLE_WORDS, Inputs, Lexicon
from brundage.scoring.model_file import checked
from brundage.scoring.terms import Array

DIMENSIONS = 64
WIDTHS = (1, 2, 3, 4)
FILTERS = 16  # Of each width.
HIDDEN = 32
LEAK = 0.1  # A hidden unit below zero still learns, so the network cannot die into a constant.
# Sums of word vectors are scaled by these, to about the size of the filters' outputs.
TITLE_SCALE, TEXT_SCALE = 1 / 4, 1 / 24
# These set how fast the linear paths learn. An author is met seldom, and a word often.
WORD_GAIN, AUTHOR_GAIN = 0.25, 4.0

_PAPERS_AT_ONCE = 256


def weight_shapes(lexicon: Lexicon) -> dict[str, tuple[int, ...]]:
    """Every array of a network, under the path that Keras gives it."""
    pooled = len(WIDTHS) * FILTERS + 2 * DIMENSIONS + len(lexicon.traits)
    return {
        "vectors/embeddings": (len(lexicon.words) + 1, DIMENSIONS),
        **{f"filters{width}/kernel": (width, DIMENSIONS, FILTERS) for width in WIDTHS},
        **{f"filters{width}/bias": (FILTERS,) for width in WIDTHS},
        "hidden/kernel": (pooled, HIDDEN),
        "hidden/bias": (HIDDEN,),
        "deep/kernel": (HIDDEN, 1),
        "deep/bias": (1,),
        "wide_words/embeddings": (len(lexicon.words) + 1, 1),
        "wide_authors/embeddings": (len(lexicon.authors) + 1, 1),
    }


@dataclass(frozen=True)
class Network:
    weights: Mapping[str, Array]

    @classmethod
    def read(cls, arrays: Mapping[str, Array], lexicon: Lexicon) -> "Network":
        shapes = weight_shapes(lexicon)
        return cls({name: checked(arrays, name, np.float32, *shapes[name]) for name in shapes})

    def margins(self, inputs: Inputs) -> Array:
        margins = np.zeros(len(inputs))
        for start in range(0, len(inputs), _PAPERS_AT_ONCE):
            rows = np.arange(start, min(start + _PAPERS_AT_ONCE, len(inputs)))
            margins[rows] = self._margins(inputs.take(rows))
        return margins

    def _margins(self, inputs: Inputs) -> Array:
        weights = self.weights
        # Position by position, so that sums and maxima over a text run along whole rows of memory.
        words = np.ascontiguousarray(inputs.words.T)
        vectors = weights["vectors/embeddings"].take(words, axis=0)
        features = [
            *(self._strongest_response(vectors, width) for width in WIDTHS),
            vectors[:TITLE_WORDS].sum(axis=0) * TITLE_SCALE,
            vectors.sum(axis=0) * TEXT_SCALE,
            inputs.traits,
        ]
        hidden = np.hstack(features) @ weights["hidden/kernel"] + weights["hidden/bias"]
        margins: Array = (
            np.maximum(hidden, LEAK * hidden) @ weights["deep/kernel"]
            + weights["deep/bias"]
            + weights["wide_words/embeddings"][words].sum(axis=0) * WORD_GAIN
            + weights["wide_authors/embeddings"][inputs.authors].sum(axis=1) * AUTHOR_GAIN
        )
        return margins[:, 0]

    def _strongest_response(self, vectors: Array, width: int) -> Array:
        """How strongly each filter of this width answers to its favourite phrase of each paper."""
        kernel, positions = self.weights[f"filters{width}/kernel"], LENGTH - width + 1
        responses = np.zeros((positions * vectors.shape[1], FILTERS), np.float32)
        for offset in range(width):
            responses += (
                vectors[offset : offset + positions].reshape(-1, DIMENSIONS) @ kernel[offset]
            )
        strongest = responses.reshape(positions, -1, FILTERS).max(axis=0)
        response: Array = np.maximum(strongest + self.weights[f"filters{width}/bias"], 0)
        return response
