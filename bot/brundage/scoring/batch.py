"""Papers with their features, which are worked out once however many models read them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from brundage.domain import Paper
from brundage.scoring.bylines import Bylines
from brundage.scoring.plain_words import plain_word_keys
from brundage.scoring.style import style
from brundage.scoring.terms import (
    Array,
    Bag,
    bag_of_names,
    bag_of_traits,
    bag_of_words,
    label_keys,
    spell_words,
)
from brundage.scoring.traits import Traits, author_label, traits

# Among 1,000 real papers, the few pairs above this were companion papers on one system or study.
NEAR_IDENTICAL = 0.26

WORD_FIELDS = ("text", "title", "comments")
FIELDS = (*WORD_FIELDS, "traits", "style", "authors")
_PAPERS_AT_ONCE = 500


class _Scores(Protocol):
    def scores(self, batch: "Batch") -> Array: ...


class Batch:
    """Meant for up to a few thousand papers; `batches` cuts up more."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.papers = papers
        self._bags: dict[str, Bag] = {}
        self._spellings: dict[str, dict[int, str]] = {}
        self._scores: dict[int, tuple[_Scores, Array]] = {}
        self._parts: dict[tuple[int, ...], Batch] = {}

    def bag(self, field: str) -> Bag:
        """The terms of one of `FIELDS`. The text is the title and the abstract."""
        if field not in self._bags:
            if field in WORD_FIELDS:
                self._bags[field] = bag_of_words(self.texts(field))
            elif field == "authors":
                self._bags[field] = bag_of_names(self.author_labels)
            else:
                self._bags[field] = bag_of_traits(len(self.papers), self._traits(field))
        return self._bags[field]

    def scored_by(self, scorer: _Scores) -> Array:
        """A scorer reads the batch once, however many feeds or models use it."""
        if id(scorer) not in self._scores:
            # The scorer is kept too, so that no other gets its id.
            self._scores[id(scorer)] = scorer, scorer.scores(self)
        return self._scores[id(scorer)][1]

    @cached_property
    def bylines(self) -> Bylines:
        return Bylines.of(self.papers)

    def spell(self, field: str, keys: Array) -> dict[int, str]:
        """Those of the terms that occur here, as the papers write them."""
        if field in WORD_FIELDS:
            return spell_words(self.texts(field), keys)
        if field == "authors":
            labels = [label for some in self.author_labels for label in some]
            shown = [name for paper in self.papers for name in paper.authors]
        else:
            labels = shown = [phrase for phrase, rows in self._traits(field).items() if len(rows)]
        wanted = set(keys.tolist())
        pairs = zip(label_keys(labels).tolist(), shown, strict=True)
        return {key: text for key, text in pairs if key in wanted}

    def spelling(self, field: str) -> dict[int, str]:
        """Every term of the field. Meant for a batch of one."""
        if field not in self._spellings:
            self._spellings[field] = self.spell(field, self.bag(field).keys)
        return self._spellings[field]

    def only(self, rows: Sequence[int]) -> "Batch":
        """Feeds often ask about the same papers, so the smaller batch is kept too."""
        if (key := tuple(rows)) not in self._parts:
            self._parts[key] = Batch([self.papers[row] for row in rows])
        return self._parts[key]

    def similarity(self, rows: Sequence[int]) -> Array:
        """The cosines between these papers' texts, whatever else is in the batch."""
        bag = self.only(rows).bag("text")
        counts = np.diff(bag.starts)
        strengths = bag.strengths * np.repeat(~np.isin(bag.keys, plain_word_keys()), counts)
        squares = np.bincount(bag.rows, strengths**2, len(rows))
        # A term of one paper alone adds to its length, and to no product.
        shared = np.repeat(counts > 1, counts)
        columns = np.repeat(np.cumsum(counts > 1) - 1, counts)
        vectors = np.zeros((len(rows), np.count_nonzero(counts > 1)), np.float32)
        vectors[bag.rows[shared], columns[shared]] = strengths[shared]
        vectors /= np.sqrt(np.maximum(squares, 1e-9))[:, None]
        cosines: Array = vectors @ vectors.T
        np.fill_diagonal(cosines, 1)
        return cosines

    @cached_property
    def author_labels(self) -> list[list[str]]:
        return [[author_label(name) for name in paper.authors] for paper in self.papers]

    def texts(self, field: str) -> list[str]:
        if field == "text":
            return [f"{paper.title}. {paper.abstract}" for paper in self.papers]
        return [paper.title if field == "title" else paper.comments for paper in self.papers]

    def _traits(self, field: str) -> Traits:
        return (style if field == "style" else traits)(self.papers)


def batches(papers: Sequence[Paper]) -> Iterator[Batch]:
    for start in range(0, len(papers), _PAPERS_AT_ONCE):
        yield Batch(papers[start : start + _PAPERS_AT_ONCE])
