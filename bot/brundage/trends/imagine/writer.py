"""Writing with either model, and throwing away what is real."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

from brundage.trends.imagine.corpus import END, UNKNOWN, punctuated, tokens_of
from brundage.trends.question import Wish
from brundage.trends.words import term_of

_TRIES = 300
_FEWEST_WORDS = 4
_MOST_TOKENS = 80


class Model(Protocol):
    @property
    def words(self) -> Sequence[str]: ...

    def next_token(self, before: Sequence[int], chance: Random) -> int:
        """`before` is the sentence so far, after an `END`."""


@dataclass(frozen=True)
class _Sentence:
    text: str
    new_words: int


class Writer:
    def __init__(self, model: Model, is_real: Callable[[str], bool], seed: int | None) -> None:
        self._model, self._is_real, self._chance = model, is_real, Random(seed)
        self._numbers = {word.lower(): token for token, word in enumerate(model.words) if word}

    def texts(self, wish: Wish) -> list[str]:
        """All different, and fewer than were wished for if the model runs dry."""
        found: dict[str, None] = {}
        for _ in range(5 * wish.count):
            if len(found) == wish.count or not (text := self._text(wish)):
                break
            found[text] = None
        return list(found)

    def _text(self, wish: Wish) -> str | None:
        most = wish.sentences or wish.words or 1
        words_left, opening = wish.words, wish.phrase
        sentences: list[str] = []
        while len(sentences) < most and words_left != 0:
            if not (sentence := self._new_sentence(opening, words_left)):
                return None
            sentences.append(sentence.text)
            words_left, opening = words_left and words_left - sentence.new_words, ""
        *leading, last = sentences
        if leading and not wish.words:
            last = _with_full_stop(last)
        return " ".join([*map(_with_full_stop, leading), last])

    def _new_sentence(self, opening: str, most_words: int | None) -> _Sentence | None:
        given = [self._numbers.get(token.lower(), UNKNOWN) for token in tokens_of(opening)]
        for attempt in range(_TRIES):
            # A rare phrase leads only to the title that holds it; its last words lead further.
            forgotten = (len(given) + 1) * attempt // _TRIES
            tokens = self._tokens([END, *given][forgotten:], most_words)
            text = punctuated(tokens, opening)
            new_words = sum(map(_is_word, tokens))
            is_long_enough = new_words == most_words or len(term_of(text)) >= _FEWEST_WORDS
            if new_words and is_long_enough and not self._is_real(text):
                return _Sentence(text, new_words)
        return None

    def _tokens(self, before: list[int], most_words: int | None) -> list[str]:
        """Empty if the sentence rambles on."""
        tokens: list[str] = []
        while len(tokens) < _MOST_TOKENS:
            before.append(self._model.next_token(before, self._chance))
            if before[-1] == END:
                return tokens
            tokens.append(self._model.words[before[-1]])
            if sum(map(_is_word, tokens)) == most_words:
                return tokens
        return []


def _is_word(token: str) -> bool:
    return token[0].isalnum()


def _with_full_stop(sentence: str) -> str:
    return sentence if sentence.rstrip("\"'”’)").endswith((".", "!", "?")) else f"{sentence}."
