"""The kind `cnn`, scored with NumPy alone."""

from brundage.scoring.cnn.scorer import read_scorer

__all__ = ["read_scorer"]
