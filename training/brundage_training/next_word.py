"""A bidirectional LSTM that predicts the next word of a title from the words before it."""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from brundage.progress import progress
from brundage_training.keras_setup import import_keras

# Windows of tokens, and the token that follows each.
Examples = tuple[NDArray[np.int64], NDArray[np.int64]]

_WIDTH = 64
_LEARNING_RATE = 0.008
_MOST_EPOCHS = 30
_MOST_EXAMPLES_SEEN = 1_400_000


def fit_next_word(
    train: Examples, validation: Examples, vocabulary_size: int
) -> list[NDArray[np.float32]]:
    """The weights of the epoch that did best on the validation examples."""
    keras = import_keras("The LSTM", seed=0)
    examples = len(train[1])
    batch = int(np.clip(examples // 100, 32, 512))
    epochs = int(np.clip(_MOST_EXAMPLES_SEEN // examples, 1, _MOST_EPOCHS))
    steps = epochs * ceil(examples / batch)
    network = next_word_network(keras, train[0].shape[1], vocabulary_size)
    network.compile(
        keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(_LEARNING_RATE, steps)),
        keras.losses.SparseCategoricalCrossentropy(from_logits=True),
    )
    with progress("Training the LSTM", steps) as advance:
        callbacks = [
            keras.callbacks.EarlyStopping(patience=2, restore_best_weights=True),
            keras.callbacks.LambdaCallback(on_train_batch_end=lambda batch, logs: advance(1)),
        ]
        network.fit(*train, batch, epochs, 0, callbacks, validation_data=validation)
    return list(network.get_weights())


def next_word_network(keras: Any, window: int, vocabulary_size: int) -> Any:
    """Both directions read only the window, so neither sees the word to be predicted."""
    layers = keras.layers
    return keras.Sequential(
        [
            keras.Input((window,), dtype="int32"),
            layers.Embedding(vocabulary_size, _WIDTH),
            layers.Bidirectional(layers.LSTM(_WIDTH, unroll=True)),
            layers.Dropout(0.25),
            layers.Dense(vocabulary_size),
        ]
    )
