"""The kind `cnn`: a convolutional network over a paper's words, trained in Keras."""

from brundage_training.cnn.fitting import fit

__all__ = ["fit"]
