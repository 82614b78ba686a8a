"""Scores and explanations from a trained network."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter

from brundage.scoring.batch import Batch
from brundage.scoring.cnn.inputs import (
    BLANK,
    COMMENT_WORDS,
    LENGTH,
    MOST_AUTHORS,
    TITLE_WORDS,
    Inputs,
    Lexicon,
    padded_words,
)
from brundage.scoring.cnn.network import Network
from brundage.scoring.model_file import checked, text_array
from brundage.scoring.scorer import Influence, probability, strongest_first
from brundage.scoring.terms import Array
from brundage.text.cleaning import one_line

MOST_WORDS, MOST_TRAITS = 20_000, 200
_WORDS_RANKED = 3000
_TERMS_EACH_WAY = 50

# Features as (field, name), and for each a copy of the paper that lacks it.
_Blanked = tuple[list[tuple[str, str]], Inputs]


@dataclass(frozen=True)
class CnnScorer:
    """`slope` and `offset` turn the network's margins into calibrated log-odds."""

    lexicon: Lexicon
    network: Network
    slope: float
    offset: float

    def scores(self, batch: Batch) -> Array:
        return probability(self._log_odds(self.lexicon.encode(batch)))

    def influences(self, batch: Batch, row: int) -> list[Influence]:
        """How far the log-odds fall when each word, author or trait in turn is blanked out."""
        paper = batch.only([row])
        whole = self.lexicon.encode(paper)
        blankings = self._without_words, self._without_authors, self._without_traits
        parts = [blank(paper, whole) for blank in blankings]
        named = [feature for features, _ in parts for feature in features]
        variants = Inputs.joined([whole, *(inputs for _, inputs in parts)])
        with_all, *without = self._log_odds(variants).tolist()
        pairs = zip(named, without, strict=True)
        return strongest_first(Influence(*name, with_all - rest) for name, rest in pairs)

    def strongest_terms(self) -> list[Influence]:
        """The commoner words, by what each adds to an abstract that is otherwise blank."""
        words = self.lexicon.words[:_WORDS_RANKED]
        alone = Inputs(
            np.zeros((len(words) + 1, LENGTH), np.uint16),
            np.zeros((len(words) + 1, MOST_AUTHORS), np.int32),
            np.zeros((len(words) + 1, len(self.lexicon.traits)), np.uint8),
        )
        alone.words[:, 2 * TITLE_WORDS] = np.arange(len(words) + 1)
        blank, *each = self._log_odds(alone).tolist()
        ranked = sorted(zip(each, words, strict=True), reverse=True)
        del ranked[_TERMS_EACH_WAY:-_TERMS_EACH_WAY]
        return [Influence("text", one_line(word), odds - blank) for odds, word in ranked]

    def arrays(self) -> dict[str, Array]:
        return {
            "words": text_array(list(self.lexicon.words)),
            "authors": self.lexicon.authors,
            "traits": self.lexicon.traits,
            "calibration": np.array([self.slope, self.offset]),
            **self.network.weights,
        }

    def _log_odds(self, inputs: Inputs) -> Array:
        return self.slope * self.network.margins(inputs) + self.offset

    def _without_words(self, paper: Batch, whole: Inputs) -> _Blanked:
        written = padded_words(paper.papers[0])
        numbers, firsts = np.unique(whole.words[0], return_index=True)
        numbers, firsts = numbers[numbers != BLANK], firsts[numbers != BLANK]
        variants = _copies(whole, len(numbers))
        variants.words[variants.words == numbers[:, None]] = BLANK
        fields = np.where(firsts < LENGTH - COMMENT_WORDS, "text", "comments").tolist()
        return list(zip(fields, (written[index] for index in firsts), strict=True)), variants

    def _without_authors(self, paper: Batch, whole: Inputs) -> _Blanked:
        indices = np.flatnonzero(whole.authors[0])
        variants = _copies(whole, len(indices))
        variants.authors[np.arange(len(indices)), indices] = BLANK
        keys = self.lexicon.authors[whole.authors[0, indices] - 1]
        return _labelled(paper, "authors", keys), variants

    def _without_traits(self, paper: Batch, whole: Inputs) -> _Blanked:
        indices = np.flatnonzero(whole.traits[0])
        variants = _copies(whole, len(indices))
        variants.traits[np.arange(len(indices)), indices] = 0
        return _labelled(paper, "traits", self.lexicon.traits[indices]), variants


def read_scorer(arrays: Mapping[str, Array]) -> CnnScorer:
    words = TypeAdapter(list[str]).validate_json(arrays["words"].tobytes())
    authors, traits = (checked(arrays, name, np.uint32, None) for name in ("authors", "traits"))
    if len(words) > MOST_WORDS or len(traits) > MOST_TRAITS:
        raise ValueError("it knows more words or traits than a network can")
    lexicon = Lexicon(words, authors, traits)
    slope, offset = checked(arrays, "calibration", np.float64, 2).tolist()
    return CnnScorer(lexicon, Network.read(arrays, lexicon), slope, offset)


def _copies(one: Inputs, number: int) -> Inputs:
    return one.take(np.zeros(number, int))


def _labelled(paper: Batch, field: str, keys: Array) -> list[tuple[str, str]]:
    spelled = paper.spell(field, keys)
    return [(field, spelled[key]) for key in keys.tolist()]
