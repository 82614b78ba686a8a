"""A week's titles as arrays, from which any term is counted by day and subject.

Most phrases occur only once, so a list of counts would be many times larger than this, and
could not tell which titles two terms share.
"""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import compress, count
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from brundage.text.tex import readable
from brundage.trends.words import (
    BREAK,
    LONGEST_TERM,
    Term,
    plain_words,
    terms_in,
    words_of,
)

Keys = NDArray[np.uint64]
Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Integer = TypeVar("Integer", np.int64, np.uint64)
# A paper's id, day, categories (separated by spaces) and title or abstract.
Text = tuple[str, date, str, str]

# A term's key is a hash whose low bits are left free for the number of a title in its block.
_TITLE_BITS = 14
BLOCK_SIZE = 1 << _TITLE_BITS
_KEY_BITS = np.uint64(2**64 - BLOCK_SIZE)
_MIX = 0x9E3779B97F4A7C15
_SLOT_BITS = 19


def key_of(term: Term) -> int:
    mixed = sum(_hash(word) * _MIX**position for position, word in enumerate(term))
    return mixed & int(_KEY_BITS)


def fingerprint_of(text: str) -> int:
    """The same for texts with the same words."""
    return sum(map(_hash, words_of(text))) % (1 << 64)


def term_with_key(key: int, text: str) -> Term | None:
    return next((term for term in terms_in(text) if key_of(term) == key), None)


@lru_cache(maxsize=1 << 16)
def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest()) if word else 0


class Wanted:
    """Terms to look for, with a table by their leading bits that spares most of the searching."""

    def __init__(self, keys: Keys | Sequence[int]) -> None:
        given = np.asarray(keys, np.uint64)
        self._order = np.argsort(given)
        self._sorted = given[self._order]
        self._is_taken = np.zeros(1 << _SLOT_BITS, np.bool_)
        self._is_taken[self._slots(given)] = True
        self._holder = np.zeros(1 << _SLOT_BITS, np.int32)
        self._holder[self._slots(self._sorted)] = np.arange(len(given))

    def among(self, hashes: Keys) -> tuple[Numbers, Numbers]:
        """The positions in `hashes` that hold a wanted term, and that term's number."""
        slots = self._slots(hashes)
        positions = np.flatnonzero(self._is_taken.take(slots))
        keys, guesses = hashes.take(positions) & _KEY_BITS, self._holder.take(slots.take(positions))
        wrong = np.flatnonzero(self._sorted.take(guesses) != keys)
        guesses[wrong] = np.searchsorted(self._sorted[:-1], keys[wrong])
        found = self._sorted.take(guesses) == keys
        return positions[found], self._order.take(guesses[found])

    @staticmethod
    def _slots(hashes: Keys) -> Numbers:
        return (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


@dataclass(frozen=True)
class Block:
    """Up to `BLOCK_SIZE` titles (or abstracts) of one week. The fields are what is stored."""

    week: date
    packed_ids: bytes
    packed_listings: bytes  # Each distinct list of categories, one a line. Named as its column.
    packed_titles: bytes  # For each title: its weekday, its category list and its length in words.
    vocabulary: bytes  # The hash of each distinct word.
    words: bytes  # All the titles end to end, as positions in the vocabulary.

    @classmethod
    def of(cls, week: date, texts: Sequence[Text], plain: Callable[[str], str] = readable) -> Self:
        """`plain` gives what is to be counted of a text."""
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        category_lists: dict[str, int] = defaultdict(count().__next__)
        words, titles = array("I"), []
        for _, day, categories, text in texts:
            found = [*plain_words(plain(text)), BREAK]
            words.extend(map(word_numbers.__getitem__, found))
            titles.append((day.weekday(), category_lists[categories], len(found)))
        return cls(
            week,
            zlib.compress("\n".join(text[0] for text in texts).encode()),
            zlib.compress("\n".join(category_lists).encode()),
            zlib.compress(np.array(titles, "<i4").T.tobytes(), 1),
            np.array([_hash(word) for word in word_numbers], "<u8").tobytes(),
            np.array(words, _word_type(len(word_numbers))).tobytes(),
        )

    def __len__(self) -> int:
        return len(self.category_list_of_title)

    @cached_property
    def ids(self) -> list[str]:
        return zlib.decompress(self.packed_ids).decode().split("\n")

    @cached_property
    def category_lists(self) -> list[str]:
        return zlib.decompress(self.packed_listings).decode().split("\n")

    @property
    def category_list_of_title(self) -> Numbers:
        indexes: Numbers = self._titles[1]
        return indexes

    @property
    def weekday_of_title(self) -> Numbers:
        weekdays: Numbers = self._titles[0]
        return weekdays

    def count_category_lists(self, chosen: Mask | None = None) -> dict[str, int]:
        indexes = self.category_list_of_title
        if chosen is not None:
            indexes = indexes[chosen]
        sizes = np.bincount(indexes, minlength=len(self.category_lists))
        return dict(zip(self.category_lists, sizes.tolist(), strict=True))

    def in_categories(self, wanted: Callable[[str], bool]) -> Mask:
        """Which titles have a list of categories that is wanted."""
        is_wanted = np.array([wanted(categories) for categories in self.category_lists])
        return is_wanted[self.category_list_of_title]

    def only(self, chosen: Mask) -> Self:
        """A block of the chosen titles."""
        words = np.frombuffer(self.words, _word_type(len(self.vocabulary) // 8))
        return replace(
            self,
            packed_ids=zlib.compress("\n".join(compress(self.ids, chosen)).encode(), 0),
            packed_titles=zlib.compress(self._titles[:, chosen].astype("<i4").tobytes(), 0),
            words=words[chosen[self._title_of_word()]].tobytes(),
        )

    def between(self, first: date, last: date) -> Mask:
        weekdays = self.weekday_of_title
        return (weekdays >= (first - self.week).days) & (weekdays <= (last - self.week).days)

    def terms(self, chosen: Mask | None = None) -> Keys:
        """The key of every term, once for each chosen title that holds it."""
        hashes, titles = self._hashes(), self._title_of_word()
        if chosen is not None and not chosen.all():
            kept = np.flatnonzero(chosen.take(titles))
            hashes, titles = hashes.take(kept), titles.take(kept)
        is_word = hashes != 0
        whole, pairs = is_word, []
        for size, phrases in enumerate(_phrases(hashes)):
            if size:
                whole = whole[:-1] & is_word[size:]
            pairs.append((phrases & _KEY_BITS | titles[: len(phrases)].view(np.uint64))[whole])
        found: Keys = distinct(np.concatenate(pairs))
        return found & _KEY_BITS

    def find(self, wanted: Wanted) -> tuple[Numbers, Numbers]:
        """The number of a wanted term and of a title that holds it, for each such pair."""
        titles, pairs = self._title_of_word(), []
        for phrases in _phrases(self._hashes()):
            positions, terms = wanted.among(phrases)
            pairs.append(terms << _TITLE_BITS | titles[positions])
        found = distinct(np.concatenate(pairs))
        return found >> _TITLE_BITS, found & (BLOCK_SIZE - 1)

    def fingerprints(self) -> Keys:
        """Each title's `fingerprint_of`."""
        lengths = self._titles[2]
        sums: Keys = np.add.reduceat(self._hashes(), np.cumsum(lengths) - lengths)
        return sums

    @cached_property
    def _titles(self) -> Numbers:
        columns = np.frombuffer(zlib.decompress(self.packed_titles), "<i4")
        return columns.reshape(3, -1).astype(np.int64)

    def _title_of_word(self) -> Numbers:
        return np.repeat(np.arange(len(self)), self._titles[2])

    def _hashes(self) -> Keys:
        vocabulary = np.frombuffer(self.vocabulary, "<u8")
        hashes: Keys = vocabulary.take(np.frombuffer(self.words, _word_type(len(vocabulary))))
        return hashes


def _word_type(vocabulary_size: int) -> str:
    return "<u2" if vocabulary_size <= 1 << 16 else "<u4"


def _phrases(hashes: Keys) -> Iterator[Keys]:
    """The hashes of the one, two and three words that start at each position."""
    phrases = hashes
    yield phrases
    for size in range(1, LONGEST_TERM):
        phrases = hashes[:-size] + phrases[1:] * np.uint64(_MIX)
        yield phrases


def distinct(values: NDArray[Integer]) -> NDArray[Integer]:
    """As `np.unique`, whose hash table is many times slower than sorting."""
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])
