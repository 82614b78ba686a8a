"""Keras, which is an optional extra, set up the same way for every network."""

import os
from importlib.util import find_spec
from typing import Any

from brundage.errors import InputError


def require_keras(purpose: str) -> None:
    """Cheap, so that it can come before any long work. `purpose` opens the error's sentence."""
    if not (find_spec("keras") and find_spec("jax")):
        raise InputError(
            f"{purpose} needs Keras and JAX, which come with the extra `cnn`. "
            "In the project's folder, run `pip install -c requirements/cnn.txt -e '.[cnn]'`."
        )


def import_keras(purpose: str, seed: int = 0) -> Any:
    require_keras(purpose)
    # Not a default: a backend left in the shell or in ~/.keras may not be installed here.
    os.environ["KERAS_BACKEND"] = "jax"
    import keras

    keras.utils.set_random_seed(seed)
    return keras
