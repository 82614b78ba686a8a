"""Themes: the main ways in which the papers' common terms vary together, or tell groups apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr

from brundage.domain import Paper
from brundage.scoring.terms import Array
from brundage.scoring.vocabulary import directions
from brundage_training.kinship import kinship_of, vectors_of_kin
from brundage_training.matrices import Features, Matrix

MAIN_THEMES = 40
_COMMON_TERMS = 16_000
_MOST_PAPERS = 25_000
_THEMES = 128
_PAPERS_AT_ONCE = 2000
_PASSES = 4
_STEPS_A_UNIT = 250
# Among fewer papers, too few share an author.
_FEWEST_FOR_KINSHIP, _MOST_FOR_KINSHIP = 15_000, 50_000
_FEWEST_KIN = 10_000
_MOST_EPOCHS, _MOST_PAIRS = 10, 350_000
_WEIGHT_OF_MAIN_THEMES = 0.4
_USUAL_STEPS = 3


@dataclass(frozen=True)
class Themes:
    """`axes` has a row for each of the `common` columns, and `places` one for each paper."""

    common: Array
    axes: Array
    places: Array


def find_themes(features: Features, papers: Sequence[Paper]) -> Themes:
    """The text must be the first field, so that its columns are the matrix's."""
    common = np.sort(np.argsort(features.vocabularies[0].idf, kind="stable")[:_COMMON_TERMS])
    axes = _main_directions(features.x[:: len(papers) // _MOST_PAPERS + 1][:, common])
    latest = slice(-_MOST_FOR_KINSHIP, None)
    kinship = kinship_of(papers[latest]) if len(papers) >= _FEWEST_FOR_KINSHIP else None
    if kinship is not None and kinship.count_nonzero() >= _FEWEST_KIN and len(common) > _THEMES:
        axes = _with_kinship(axes, kinship, features.x[latest][:, common])
    else:
        axes *= _STEPS_A_UNIT
    axes = np.round(axes).clip(-127, 127).astype(np.int8)
    places = np.empty((len(papers), axes.shape[1]), np.float32)
    for start in range(0, len(places), _PAPERS_AT_ONCE):
        rows = slice(start, start + _PAPERS_AT_ONCE)
        places[rows] = directions(features.x[rows][:, common] @ axes)[0]
    return Themes(common, axes, places)


def _main_directions(x: Matrix) -> Array:
    """Latent semantic analysis, by a randomised SVD."""
    axes = np.random.default_rng(0).standard_normal(
        (x.shape[1], min(_THEMES, *x.shape)), np.float32
    )
    for _ in range(_PASSES):
        axes = qr(x.T @ (x @ axes), overwrite_a=True, mode="economic")[0]
    sample = x @ axes
    ordered: Array = axes @ np.linalg.eigh(sample.T @ sample)[1][:, ::-1]
    return ordered


def _with_kinship(main: Array, kinship: Matrix, x: Matrix) -> Array:
    """The lesser directions give way to ones in which papers of one group lie close together."""
    epochs = min(_MOST_EPOCHS, _MOST_PAIRS // x.shape[0])
    learnt = vectors_of_kin(kinship, x, main, _THEMES - MAIN_THEMES, epochs)
    first, rest = (part / np.linalg.norm(x @ part) for part in (main[:, :MAIN_THEMES], learnt))
    axes = np.hstack([_WEIGHT_OF_MAIN_THEMES * first, rest])
    in_steps: Array = axes * (_USUAL_STEPS / axes.std())
    return in_steps
