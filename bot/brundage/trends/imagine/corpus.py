"""Sentences as numbered tokens, and tokens as text again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from brundage.text.cleaning import one_line
from brundage.trends.index import Numbers

# The token between sentences, and the one for every word outside a vocabulary.
END, UNKNOWN = 0, 1

_TOKEN = re.compile(r"\w+(?:(?:[-–'’./&+]|(?<=\d),(?=\d))\w+)*[+#%]*|\.{3}|\S")
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"”’)]))"
    r"(?<!\bMr\.)(?<!\bDr\.)(?<!\bMrs\.)(?<!\bvs\.)(?<!\bal\.)(?<!\b\w\.)\s+"
)
_CLOSER_OF = {"(": ")", "[": "]", "“": "”", "‘": "’", '"': '"', "'": "'"}
_CLINGS_TO_THE_LEFT = frozenset([*",.:;!?…", "..."])
_STARTS_AFRESH = frozenset(":.!?")


@dataclass(frozen=True)
class Corpus:
    """`tokens` has every sentence between `END`s. `words` is each token's commonest spelling."""

    words: Sequence[str]
    tokens: Numbers

    @classmethod
    def of(cls, sentences: Iterable[str]) -> Self:
        spellings: dict[str, int] = defaultdict(count(UNKNOWN + 1).__next__)
        spelt = [END]
        for sentence in sentences:
            if found := tokens_of(sentence):
                spelt += [*map(spellings.__getitem__, found), END]
        uses = np.bincount(spelt).tolist()
        words, numbers, merged = ["", ""], {}, [END, UNKNOWN, *[END] * len(spellings)]
        for word, position in sorted(spellings.items(), key=lambda pair: -uses[pair[1]]):
            if word.lower() not in numbers:
                numbers[word.lower()] = len(words)
                words.append(word)
            merged[position] = numbers[word.lower()]
        return cls(words, np.array(merged)[spelt])

    def limited_to(self, size: int) -> Self:
        """Only the commonest words keep their token."""
        return type(self)(self.words[:size], np.where(self.tokens < size, self.tokens, UNKNOWN))


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def sentences_of(text: str) -> list[str]:
    """Prose is cut at full stops, however it is wrapped; a list of titles at the ends of lines."""
    lines = [line for line in map(one_line, text.splitlines()) if line]
    paragraphs = map(one_line, re.split(r"\n\s*\n", text))
    sentences = [part for each in paragraphs for part in _SENTENCE_END.split(each) if part]
    full_stops = sum(sentence.rstrip('"”’)').endswith((".", "!")) for sentence in sentences)
    return sentences if 5 * full_stops >= len(lines) else lines


def punctuated(tokens: Sequence[str], opening: str = "") -> str:
    """Join the tokens on to `opening`. Brackets and quotes that have no partner are dropped."""
    given = tokens_of(opening)
    every = [*given, *tokens]
    openers, closers = _pairs(every)
    text = opening
    for position in range(len(given), len(every)):
        token = every[position]
        is_paired = position in openers or position in closers
        if not is_paired and (token in _CLOSER_OF or token in _CLOSER_OF.values()):
            continue
        if not text or (text[-1] in _STARTS_AFRESH and _is_title(every)):
            token = token.capitalize() if token.islower() else token
        elif token in ("A", "An", "The"):
            token = token.lower()
        clings = token in _CLINGS_TO_THE_LEFT or position in closers or position - 1 in openers
        text += token if clings or not text else f" {token}"
    return text.rstrip(" ,:;-–—")


def _is_title(tokens: Sequence[str]) -> bool:
    capitals = Counter(token[0].isupper() for token in tokens if token[0].isalpha())
    return capitals[True] > capitals[False]


def _pairs(tokens: Sequence[str]) -> tuple[set[int], set[int]]:
    waiting: list[int] = []
    openers, closers = set(), set()
    for position, token in enumerate(tokens):
        if waiting and _CLOSER_OF[tokens[waiting[-1]]] == token:
            openers.add(waiting.pop())
            closers.add(position)
        elif token in _CLOSER_OF:
            waiting.append(position)
    return openers, closers
