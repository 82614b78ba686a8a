"""Fitting a network: short passes over sampled papers, until later days stop improving."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy.optimize import brentq

from brundage.errors import BrundageError, InputError
from brundage.progress import progress
from brundage.scoring.batch import batches
from brundage.scoring.cnn.inputs import Inputs, Lexicon
from brundage.scoring.cnn.network import DIMENSIONS, FILTERS, HIDDEN, Network
from brundage.scoring.cnn.scorer import CnnScorer
from brundage.scoring.scorer import probability
from brundage.scoring.terms import Array
from brundage_training.cnn.layers import BATCH_SIZE, DROPOUT, KerasNetwork
from brundage_training.cnn.lexicon import learn_lexicon, word_vectors
from brundage_training.examples import Examples
from brundage_training.keras_setup import require_keras
from brundage_training.recipe import Fitted, Recipe
from brundage_training.validation import average_precision, calibration, later_days, validation_of

KERAS_TOLERANCE = 1e-4
_PICKS_IN_A_PASS = 1 / 3
_FEWEST_STEPS, _MOST_STEPS = 32, 128
_FEWEST_PASSES, _MOST_PASSES, _PATIENCE, _FINAL_PASSES = 3, 12, 2, 2
_PAPERS_COMPARED = 4 * BATCH_SIZE


def fit(examples: Examples, recipe: Recipe) -> Fitted:
    require_keras("The kind cnn")
    lexicon, inputs, vectors = _prepare(examples, recipe.use_authors)
    learner = _Learner(KerasNetwork(lexicon, vectors), inputs, examples)
    later = later_days(examples)
    held = _every_third(examples) if later is None else later
    held_examples, held_inputs = examples.where(held), inputs.take(np.flatnonzero(held))
    with progress("Training the network", _MOST_PASSES + _FINAL_PASSES) as advance:
        passes = learner.passes(~held, advance)
        if later is None:
            count, network = _FEWEST_PASSES, _after(passes, _FEWEST_PASSES)
        else:
            count, network = _stopped_early(passes, held_inputs, held_examples)
        margins = network.margins(held_inputs)
        # The days held out are the latest, and so the most like those to come.
        learner.keras.restore(network)
        final = _after(learner.passes(np.ones(len(examples), bool), advance), _FINAL_PASSES)

    slope, offset = calibration(margins, held_examples.liked, held_examples.sample_weight)
    offset = _carried_over(
        slope * margins + offset, slope * final.margins(held_inputs), held_examples
    )
    scorer = CnnScorer(lexicon, final, slope, offset)
    _require_varied(final, inputs, examples)
    settings: dict[str, float | str] = {
        "words": len(lexicon.words),
        "dimensions": DIMENSIONS,
        "filters of each width": FILTERS,
        "hidden units": HIDDEN,
        "dropout": DROPOUT,
        "passes": count + _FINAL_PASSES,
        "largest difference from Keras": _difference_from_keras(learner.keras, scorer, inputs),
    }
    return Fitted(
        scorer, None if later is None else validation_of(held_examples, margins), settings
    )


class _Learner:
    def __init__(self, keras: KerasNetwork, inputs: Inputs, examples: Examples) -> None:
        self.keras, self._inputs, self._liked = keras, inputs, examples.liked
        shares = np.where(examples.liked, _PICKS_IN_A_PASS, 1 - _PICKS_IN_A_PASS)
        self._chances = examples.fit_weights() * shares
        self._random = np.random.default_rng(0)

    def passes(self, among: Array, advance: Callable[[int], None]) -> Iterator[Network]:
        """After each pass, a running mean of the weights, which is steadier than the last ones."""
        mean = None
        while True:
            rows = self._sample(among)
            self.keras.learn(self._inputs.take(rows), self._liked[rows])
            latest = self.keras.exported().weights
            mean = {name: (latest[name] + (mean or latest)[name]) / 2 for name in latest}
            advance(1)
            yield Network(mean)

    def _sample(self, among: Array) -> Array:
        """About every pick once, and twice as many other papers, drawn anew each time."""
        steps = (self._liked & among).sum() / _PICKS_IN_A_PASS / BATCH_SIZE
        size = BATCH_SIZE * int(np.clip(steps, _FEWEST_STEPS, _MOST_STEPS))
        totals = np.cumsum(self._chances * among)
        # Evenly spaced draws give each paper its fair number of turns, give or take one.
        marks = (np.arange(size) + self._random.random()) * (totals[-1] / size)
        return self._random.permutation(np.searchsorted(totals[:-1], marks, side="right"))


def _prepare(examples: Examples, use_authors: bool) -> tuple[Lexicon, Inputs, Array]:
    lexicon = learn_lexicon(examples.papers, use_authors)
    parts = []
    with progress("Reading papers", len(examples)) as advance:
        for batch in batches(examples.papers):
            parts.append(lexicon.encode(batch))
            advance(len(batch.papers))
    inputs = Inputs.joined(parts)
    return lexicon, inputs, word_vectors(inputs.words, len(lexicon.words))


def _every_third(examples: Examples) -> Array:
    """With too few picks to validate on later days, these are held out to calibrate on."""
    held = np.zeros(len(examples), bool)
    for group in (examples.liked, ~examples.liked):
        counted_first = np.argsort(examples.sample_weight[group] == 0, kind="stable")
        held[np.flatnonzero(group)[counted_first][::3]] = True
    return held


def _after(passes: Iterator[Network], count: int) -> Network:
    return next(islice(passes, count - 1, None))


def _stopped_early(
    passes: Iterator[Network], inputs: Inputs, later: Examples
) -> tuple[int, Network]:
    """The best network on the later days, and how many passes it took."""

    def quality(network: Network) -> float:
        return average_precision(later.liked, network.margins(inputs), later.sample_weight)

    best_count, best = _FEWEST_PASSES, _after(passes, _FEWEST_PASSES)
    best_quality = quality(best)
    for count, network in zip(range(_FEWEST_PASSES + 1, _MOST_PASSES + 1), passes, strict=False):
        if (figure := quality(network)) > best_quality:
            best_count, best, best_quality = count, network, figure
        elif count - best_count >= _PATIENCE:
            break
    return best_count, best


def _carried_over(calibrated: Array, uncalibrated: Array, held: Examples) -> float:
    """The offset at which the final network gives the papers passed over the same mean score.

    Picks are no guide, since the final network has seen them; most other papers it has not.
    """
    weights = np.where(held.liked, 0, held.sample_weight + 1e-9)
    wanted = weights @ probability(calibrated)
    reach = np.abs(uncalibrated).max() + 31
    return float(brentq(lambda x: weights @ probability(uncalibrated + x) - wanted, -reach, reach))


def _require_varied(network: Network, inputs: Inputs, examples: Examples) -> None:
    """A network that scores everything alike is never stored."""
    some = [
        np.flatnonzero(group)[-_PAPERS_COMPARED:] for group in (examples.liked, ~examples.liked)
    ]
    if not network.margins(inputs.take(np.concatenate(some))).std() > 1e-4:
        raise InputError(
            "The network finds nothing to tell the picks from the other papers by. Check that "
            "the stored papers have titles and abstracts, or add more picks."
        )


def _difference_from_keras(keras: KerasNetwork, scorer: CnnScorer, inputs: Inputs) -> float:
    """The bot will score without Keras, so the two are compared before anything is stored."""
    some = inputs.take(np.linspace(0, len(inputs) - 1, _PAPERS_COMPARED, dtype=int))
    keras.restore(scorer.network)
    theirs, ours = (
        probability(scorer.slope * network.margins(some) + scorer.offset)
        for network in (keras, scorer.network)
    )
    difference = float(np.abs(theirs - ours).max())
    if not difference < KERAS_TOLERANCE:
        raise BrundageError(
            f"Keras and the bot score this network differently, by {difference:.2g}, so it was "
            "not stored. Install the releases of Keras and JAX in requirements/cnn.txt."
        )
    return float(f"{difference:.2g}")
