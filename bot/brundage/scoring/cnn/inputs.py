"""Papers as the network reads them: a row of words, and the labels beside the text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from brundage.domain import Paper
from brundage.scoring.batch import Batch
from brundage.scoring.terms import Array

# Each part has its own positions in the row, so that a long abstract never crowds out the comments.
TITLE_WORDS, ABSTRACT_WORDS, COMMENT_WORDS = 20, 216, 20
LENGTH = TITLE_WORDS + ABSTRACT_WORDS + COMMENT_WORDS
MOST_AUTHORS = 16
BLANK = 0  # An empty position, or a word or author that the network does not know.

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Inputs:
    """One row a paper: the numbers of its words and authors, and a 1 for each of its traits."""

    words: Array
    authors: Array
    traits: Array

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: Array) -> "Inputs":
        return Inputs(self.words[rows], self.authors[rows], self.traits[rows])

    @classmethod
    def joined(cls, parts: Sequence["Inputs"]) -> "Inputs":
        return cls(
            np.concatenate([part.words for part in parts]),
            np.concatenate([part.authors for part in parts]),
            np.concatenate([part.traits for part in parts]),
        )


@dataclass(frozen=True)
class Lexicon:
    """What a network knows: words, commonest first, and the sorted keys of authors and traits.

    Words and authors are numbered from 1.
    """

    words: Sequence[str]
    authors: Array
    traits: Array

    def encode(self, batch: Batch) -> Inputs:
        size = len(batch.papers)
        words = np.zeros((size, LENGTH), np.uint16)
        for row, paper in enumerate(batch.papers):
            words[row] = self.numbers(map(str.lower, padded_words(paper)))
        traits = np.zeros((size, len(self.traits)), np.uint8)
        traits[batch.bag("traits").known(self.traits)[:2]] = 1
        return Inputs(words, self._authors(batch), traits)

    def numbers(self, words: Iterable[str]) -> list[int]:
        return list(map(self._numbers.get, words, repeat(BLANK)))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, 1)}

    def _authors(self, batch: Batch) -> Array:
        rows, columns, _ = batch.bag("authors").known(self.authors)
        order = np.argsort(rows, kind="stable")
        rows, columns = rows[order], columns[order]
        positions = np.arange(len(rows)) - np.searchsorted(rows, rows)
        fits = positions < MOST_AUTHORS
        authors = np.zeros((len(batch.papers), MOST_AUTHORS), np.int32)
        authors[rows[fits], positions[fits]] = columns[fits] + 1
        return authors


def padded_words(paper: Paper) -> list[str]:
    """`LENGTH` words as the paper writes them, with empty strings in the unused positions."""
    title, abstract, comments = map(_WORD.findall, (paper.title, paper.abstract, paper.comments))
    if len(abstract) > ABSTRACT_WORDS:
        # An abstract ends with its results and links, so a long one loses its middle.
        abstract = abstract[: ABSTRACT_WORDS // 2] + abstract[-ABSTRACT_WORDS // 2 :]
    return [
        *_fitted(title, TITLE_WORDS),
        *_fitted(abstract, ABSTRACT_WORDS),
        *_fitted(comments, COMMENT_WORDS),
    ]


def _fitted(words: list[str], length: int) -> list[str]:
    return words[:length] + [""] * (length - len(words))
