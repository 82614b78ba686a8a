"""The network in Keras. `brundage.scoring.cnn.network` runs the same one without it."""

from typing import Any

import numpy as np

from brundage.scoring.cnn import network as shape
from brundage.scoring.cnn.inputs import LENGTH, MOST_AUTHORS, TITLE_WORDS, Inputs, Lexicon
from brundage.scoring.cnn.network import Network
from brundage.scoring.terms import Array
from brundage_training.keras_setup import import_keras

BATCH_SIZE = 64
DROPOUT = 0.25
_LEARNING_RATE, _WEIGHT_DECAY = 3e-3, 0.05
_WIDE_PENALTY = 1e-4


class KerasNetwork:
    def __init__(self, lexicon: Lexicon, vectors: Array) -> None:
        keras = import_keras("The kind cnn")
        self._model = _build(keras, lexicon)
        self._model.get_layer("vectors").set_weights([vectors])
        self._model.compile(
            keras.optimizers.AdamW(_LEARNING_RATE, _WEIGHT_DECAY),
            keras.losses.BinaryCrossentropy(from_logits=True),
        )

    def learn(self, inputs: Inputs, liked: Array) -> None:
        """One pass over the papers, in their order."""
        labels = liked.astype(np.float32)
        self._model.fit(_fed(inputs), labels, BATCH_SIZE, shuffle=False, verbose=0)

    def margins(self, inputs: Inputs) -> Array:
        margins: Array = self._model.predict(_fed(inputs), BATCH_SIZE, verbose=0)
        return margins[:, 0]

    def exported(self) -> Network:
        return Network({weight.path: np.array(weight) for weight in self._model.weights})

    def restore(self, network: Network) -> None:
        self._model.set_weights([network.weights[weight.path] for weight in self._model.weights])


def _build(keras: Any, lexicon: Lexicon) -> Any:
    layers, ops = keras.layers, keras.ops
    words = keras.Input((LENGTH,), dtype="int32")
    authors = keras.Input((MOST_AUTHORS,), dtype="int32")
    traits = keras.Input((len(lexicon.traits),))

    def wide(name: str, numbers: Any, known: int) -> Any:
        penalty = keras.regularizers.L2(_WIDE_PENALTY)
        return ops.sum(layers.Embedding(known + 1, 1, "zeros", penalty, name=name)(numbers), axis=1)

    known_words = len(lexicon.words)
    vectors = layers.Embedding(known_words + 1, shape.DIMENSIONS, name="vectors")(words)
    responses = [
        layers.Conv1D(shape.FILTERS, width, name=f"filters{width}")(vectors)
        for width in shape.WIDTHS
    ]
    features = [
        *(ops.relu(ops.max(response, axis=1)) for response in responses),
        ops.sum(vectors[:, :TITLE_WORDS], axis=1) * shape.TITLE_SCALE,
        ops.sum(vectors, axis=1) * shape.TEXT_SCALE,
        traits,
    ]
    joined = layers.Dropout(DROPOUT)(layers.concatenate(features))
    hidden = ops.leaky_relu(layers.Dense(shape.HIDDEN, name="hidden")(joined), shape.LEAK)
    margin = (
        layers.Dense(1, name="deep")(layers.Dropout(DROPOUT)(hidden))
        + wide("wide_words", words, known_words) * shape.WORD_GAIN
        + wide("wide_authors", authors, len(lexicon.authors)) * shape.AUTHOR_GAIN
    )
    return keras.Model([words, authors, traits], margin)


def _fed(inputs: Inputs) -> list[Array]:
    return [inputs.words.astype(np.int32), inputs.authors, inputs.traits.astype(np.float32)]
