"""How papers are written. Like a trait, each mark of style is a phrase that can be shown as it is.

There are few of them, so they can be learnt from picks too few to tell much by single words.
"""

import re
from collections.abc import Sequence

import numpy as np

from brundage.domain import Paper
from brundage.scoring.terms import Array
from brundage.scoring.traits import Traits, at_least, having

_MARKS = {
    "uses a semicolon": (";",),
    "uses a dash": ("--", "\N{EM DASH}"),
    "uses mathematics": ("$",),
    "uses TeX emphasis": ("\\text", "\\emph"),
    "uses quotation marks": ('"', "``"),
    "asks a question in its abstract": ("?",),
    "uses a numbered list": ("(1)", "(i)"),
}
# Each starts with a plain letter, which is found many times as fast as any digit.
_MODEL_SIZE = re.compile(r"B\b(?:(?<=\dB)|(?<=\d B))")
_DIGIT = re.compile(r"[\d¹²³⁰⁴-⁹₀-₉①-⑨]")
_FACTOR = re.compile(r"x\b(?<=\dx)")


class _Texts:
    """Joined, since counting in all at once is several times as fast as in each."""

    def __init__(self, texts: Sequence[str]) -> None:
        encoded = [text.encode() + b"\n" for text in texts]
        self.lengths = np.array([len(text) for text in texts])
        self._bounds = np.cumsum([0, *map(len, encoded)])
        self._bytes = np.frombuffer(b"".join(encoded), np.uint8)

    def count(self, *needles: str) -> Array:
        """How often each text holds them."""
        return np.diff(sum(np.searchsorted(self._find(one), self._bounds) for one in needles))

    def _find(self, needle: str) -> Array:
        wanted = needle.encode()
        rarest = len(needle) - len(needle.lstrip()) if needle.strip() else 0
        starts: Array = np.flatnonzero(self._bytes[rarest:] == wanted[rarest])
        for offset, byte in enumerate(wanted):
            if offset != rarest:
                starts = starts[self._bytes.take(starts + offset, mode="clip") == byte]
        return starts


def style(papers: Sequence[Paper]) -> Traits:
    titles, abstracts = [paper.title for paper in papers], [paper.abstract for paper in papers]
    joined = _Texts(abstracts)
    return _of_titles(titles) | _of_prose(joined) | _marks(abstracts, joined)


def _of_titles(titles: Sequence[str]) -> Traits:
    joined = _Texts(titles)
    return {
        **at_least("has a title of {}+ characters", joined.lengths, (41, 61, 81, 101)),
        **at_least("has {} or more hyphens in its title", joined.count("-"), (1, 2)),
        "has a number in its title": having(_matching(_DIGIT, titles)),
    }


def _of_prose(abstracts: _Texts) -> Traits:
    count, words = abstracts.count, abstracts.count(" ") + 1
    in_ten_words = 10 * abstracts.lengths // words
    return {
        **at_least("has {}+ characters in ten words", in_ten_words, (66, 70, 73, 76, 80)),
        **at_least("has {}+ words in a sentence", words // (count(". ") + 1), (19, 23, 27)),
        **at_least("has {}+ hyphens in 1,000 words", 1000 * count("-") // words, (15, 30, 50)),
        **at_least("has {}+ commas in 1,000 words", 1000 * count(",") // words, (40, 60)),
        **at_least("gives {} or more percentages", count("%"), (1, 3)),
        **at_least("uses brackets {} or more times", count("("), (1, 3)),
        **at_least('says "we" {} or more times', count(" we ", "We "), (1, 4)),
    }


def _marks(abstracts: Sequence[str], joined: _Texts) -> Traits:
    times = joined.count("\N{MULTIPLICATION SIGN}", "\\times")
    return {
        **{phrase: having(joined.count(*marks)) for phrase, marks in _MARKS.items()},
        "uses a colon": having(joined.count(":") - joined.count(":/")),
        "gives a model's size": having(_matching(_MODEL_SIZE, abstracts)),
        "gives a factor, such as 3x": having(times + _matching(_FACTOR, abstracts)),
    }


def _matching(pattern: re.Pattern[str], texts: Sequence[str]) -> Array:
    return np.array([bool(pattern.search(text)) for text in texts], bool)
