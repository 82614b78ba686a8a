"""Latent semantic analysis: the main ways in which the papers' common terms vary together."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr

from brundage.scoring.terms import Array
from brundage.scoring.vocabulary import directions
from brundage_training.matrices import Features

_COMMON_TERMS = 16_000
_MOST_PAPERS = 25_000
_THEMES = 128
_PAPERS_AT_ONCE = 2000
_PASSES = 4
_STEPS_A_UNIT = 250


@dataclass(frozen=True)
class Themes:
    """`axes` has a row for each of the `common` columns, and `places` one for each paper."""

    common: Array
    axes: Array
    places: Array


def find_themes(features: Features) -> Themes:
    """A randomised SVD. The text must be the first field, so that its columns are the matrix's."""
    common = np.sort(np.argsort(features.vocabularies[0].rarity, kind="stable")[:_COMMON_TERMS])
    x = features.x[:: features.x.shape[0] // _MOST_PAPERS + 1][:, common]
    number = min(_THEMES, *x.shape)
    axes = np.random.default_rng(0).standard_normal((len(common), number), np.float32)
    for _ in range(_PASSES):
        axes = qr(x.T @ (x @ axes), overwrite_a=True, mode="economic")[0]
    sample = x @ axes
    axes = axes @ np.linalg.eigh(sample.T @ sample)[1][:, ::-1]
    del x, sample
    axes = np.round(axes * _STEPS_A_UNIT).clip(-127, 127).astype(np.int8)
    places = np.empty((features.x.shape[0], number), np.float32)
    for start in range(0, len(places), _PAPERS_AT_ONCE):
        rows = slice(start, start + _PAPERS_AT_ONCE)
        places[rows] = directions(features.x[rows][:, common] @ axes)[0]
    return Themes(common, axes, places)
