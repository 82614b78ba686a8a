"""Texts and names as bags of hashed terms.

Words are found and hashed by array operations on the bytes of many texts at once, which is
several times as fast as a tokeniser that makes a Python string of each.
"""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_SPACE = ord(" ")
# Lower-case letters and digits; the bytes of other scripts count as letters.
_WORD_BYTES = bytes(
    ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else byte if byte > 127 else _SPACE
    for byte in range(256)
)
# Beyond ASCII, all that is no letter, digit or combining accent.
_FOREIGN_PUNCTUATION = re.compile(r"[^\x00-\x7f\w\u0300-\u036f]")
_WORD = re.compile(r"[a-zA-Z0-9\x80-\U0010ffff]+")
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_ODD = np.uint64(0xC2B2AE3D27D4EB4F)


@dataclass(frozen=True)
class Bag:
    """Which terms occur in which of `size` papers: a sparse matrix, stored term by term.

    The term `keys[i]` occurs in the papers `rows[starts[i]:starts[i + 1]]`, as often as the
    `counts` at the same indices say.
    """

    size: int
    keys: Array
    starts: Array
    rows: Array
    counts: Array

    @classmethod
    def of(cls, size: int, rows: Array, keys: Array) -> "Bag":
        # In place where it can be, since these are the largest arrays of a day's scoring.
        pairs = keys.astype(np.uint64)
        pairs <<= np.uint64(32)
        pairs |= rows.astype(np.uint32, copy=False)
        pairs.sort()
        runs = _run_starts(pairs)
        counts = np.minimum(np.diff(runs), 255).astype(np.uint8)
        pairs = pairs[runs[:-1]]
        keys = _keys(pairs)
        starts = _run_starts(keys)
        # Training holds the bags of all its papers at once.
        rows = pairs.astype(np.uint16 if size < 2**16 else np.uint32)
        return cls(size, keys[starts[:-1]], starts, rows, counts)

    @property
    def strengths(self) -> Array:
        """1 for a single mention, and growing slowly with more."""
        strengths: Array = 1 + np.log(self.counts.astype(np.float32))
        return strengths

    def known(self, vocabulary: Array) -> tuple[Array, Array, Array]:
        """The rows, indices in the sorted vocabulary and strengths of the terms that it holds."""
        indices, found = look_up(vocabulary, self.keys)
        lengths = np.diff(self.starts)
        kept = np.flatnonzero(np.repeat(found, lengths))
        columns = np.repeat(indices[found], lengths[found])
        return self.rows[kept].astype(np.int32), columns, self.strengths[kept]


def _run_starts(values: Array) -> Array:
    """Where each run of equal values starts, and then their number."""
    is_first = np.ones(len(values) + 1, bool)
    is_first[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(is_first).astype(np.int32)


def look_up(vocabulary: Array, keys: Array) -> tuple[Array, Array]:
    """Each key's index in a sorted vocabulary, and whether it is really there."""
    if not len(vocabulary):
        return np.zeros(len(keys), np.int32), np.zeros(len(keys), bool)
    indices = np.minimum(np.searchsorted(vocabulary, keys), len(vocabulary) - 1).astype(np.int32)
    return indices, vocabulary[indices] == keys


def bag_of_words(texts: Sequence[str]) -> Bag:
    """Words and pairs of neighbouring words, whatever their case and without a plural's s."""
    return Bag.of(len(texts), *_Words.of(texts).terms())


def word_keys(texts: Sequence[str]) -> Array:
    """The key of every single word, as often as it occurs."""
    return _keys(_Words.of(texts).hashes)


def words_of(text: str) -> list[str]:
    """The words that `bag_of_words` finds."""
    return _WORD.findall(_with_ascii_punctuation(text))


def spell_words(texts: Sequence[str], wanted: Array) -> dict[int, str]:
    """How the texts first write each of the wanted terms."""
    words = _Words.of(texts)
    _, keys = words.terms()
    starts = np.concatenate([words.starts, words.starts[:-1][words.are_paired]])
    ends = np.concatenate([words.ends, words.ends[1:][words.are_paired]])
    found = np.flatnonzero(np.isin(keys, wanted))
    _, earliest = np.unique(keys[found], return_index=True)
    return {
        int(keys[i]): words.written[starts[i] : ends[i]].decode(errors="replace")
        for i in found[earliest]
    }


def bag_of_names(names: Sequence[Sequence[str]]) -> Bag:
    """From each paper's names, which are taken whole."""
    rows = np.repeat(np.arange(len(names)), [len(some) for some in names])
    return Bag.of(len(names), rows, label_keys(chain.from_iterable(names)))


def bag_of_traits(size: int, rows_of: Mapping[str, Array]) -> Bag:
    """From the rows of the papers that each phrase is true of."""
    keys = np.repeat(label_keys(rows_of), [len(rows) for rows in rows_of.values()])
    return Bag.of(size, np.concatenate(list(rows_of.values())), keys)


def label_keys(labels: Iterable[str]) -> Array:
    return np.fromiter(map(zlib.crc32, map(str.encode, labels)), np.uint32)


def _with_ascii_punctuation(text: str) -> str:
    if text.isascii():
        return text
    return _FOREIGN_PUNCTUATION.sub(lambda mark: " " if mark[0].isspace() else "-", text)


@dataclass(frozen=True)
class _Words:
    """The words of some texts, in order: each one's text, hash and span in `written`."""

    written: bytes
    rows: Array
    hashes: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "_Words":
        encoded = [_with_ascii_punctuation(text).encode() for text in texts]
        written = b" ".join([b"", *encoded, b" " * 8])
        plain = written.translate(_WORD_BYTES)
        starts, ends = _spans(plain)
        text_ends = np.cumsum([len(text) + 1 for text in encoded], dtype=np.int64)
        counts = np.diff(np.searchsorted(starts, text_ends), prepend=0)
        rows = np.repeat(np.arange(len(texts), dtype=np.uint32), counts)
        return cls(written, rows, _word_hashes(plain, starts, ends), starts, ends)

    @property
    def are_paired(self) -> Array:
        """For each word but the last, whether the next one is in the same text."""
        paired: Array = self.rows[1:] == self.rows[:-1]
        return paired

    def terms(self) -> tuple[Array, Array]:
        """The rows and keys of the words, and then of the pairs."""
        paired = self.are_paired
        pairs = _keys(_stirred(self.hashes[:-1] * _OTHER_ODD + self.hashes[1:]))[paired]
        return np.append(self.rows, self.rows[1:][paired]), np.append(_keys(self.hashes), pairs)


def _keys(hashes: Array) -> Array:
    return (hashes >> np.uint64(32)).astype(np.uint32)


def _spans(plain: bytes) -> tuple[Array, Array]:
    in_word = np.frombuffer(plain, np.uint8) != _SPACE
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    return edges[::2] + 1, edges[1::2] + 1


def _word_hashes(plain: bytes, starts: Array, ends: Array) -> Array:
    """A word is known by its length and its first and last eight bytes."""
    letters = np.frombuffer(plain, np.uint8)
    is_plural = (letters[ends - 1] == ord("s")) & (letters[ends - 2] != ord("s"))
    lengths = ends - starts
    lengths -= is_plural & (lengths > 3)
    eight_from = np.ndarray(len(plain) - 7, "<u8", plain, strides=(1,))
    ending = eight_from[starts]
    ending &= _FIRST_BYTES.take(lengths, mode="clip")
    hashes = _stirred(ending.copy())
    long = np.flatnonzero(lengths > 8)
    ending[long] = eight_from[starts[long] + lengths[long] - 8]
    hashes += ending
    hashes += lengths.view(np.uint64)
    return _stirred(hashes)


def _stirred(values: Array) -> Array:
    """In place."""
    values *= _ODD
    values ^= values >> np.uint64(29)
    values *= _OTHER_ODD
    return values
