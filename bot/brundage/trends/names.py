"""The names in an abstract: models, tools, data sets and acronyms, known by their capitals.

Only these are counted, a few for each abstract, which keeps the counts small and quick.
"""

import re
from collections.abc import Iterable

from brundage.domain import CountedIn
from brundage.trends.words import Term, term_of

BETWEEN_NAMES = " , "
_REST = r"[A-Za-z0-9]*+(?:(?:-|\.(?=\d))[A-Za-z0-9]++)*+\+*"
_VERSION = r"[vV]?\d{1,2}(?:\.\d)?o?(?![\w%]|[.,]\d)"
# A run of capitalised words and version numbers: `GPT-5`, `Claude Sonnet 4.5`, `Nano Banana`.
# The first word of a sentence starts one only if it has a second capital or a digit.
_RUN = re.compile(
    rf"[A-Z](?<![\w\\/]\w)(?=[\w-])(?:(?<![.?!:] \w)(?<=..)|(?=[a-z]*-?[A-Z0-9]))"
    rf"{_REST}(?: (?:[A-Z]{_REST}|{_VERSION}))*+"
)
# A name in small letters is known by its number, which is quicker to look for: `gpt-oss-20b`.
_NUMBER_AFTER_A_WORD = re.compile(r"-(?<=[a-z]-)\d")
_IN_SMALL_LETTERS = re.compile(rf"\(?([a-z]{_REST})")
# These only tell one variant of a model from another.
_VARIANT = re.compile(r"-(?:A?\d+(?:\.\d+)?[Bb]|[Ii]nstruct|[Pp]review|[Cc]hat|it)\b")
_BEFORE_A_VERSION = re.compile(r" (?=\d)")


def names_as_text(abstract: str) -> str:
    """Each name once. No term spans the comma between them, and `Gemini 3` is `Gemini-3`."""
    names = _RUN.findall(abstract)
    for found in _NUMBER_AFTER_A_WORD.finditer(abstract):
        word = _IN_SMALL_LETTERS.match(abstract, abstract.rfind(" ", 0, found.start()) + 1)
        if word:
            names.append(word[1])
    text = _VARIANT.sub("", BETWEEN_NAMES.join(dict.fromkeys(names)))
    return _BEFORE_A_VERSION.sub("-", text)


def counted_term(name: str, counted_in: CountedIn) -> Term:
    """The words under which a listed term is counted."""
    return term_of(name if counted_in is CountedIn.TITLES else _BEFORE_A_VERSION.sub("-", name))


def as_written(name: str, abstracts: Iterable[str]) -> str:
    """`Gemini 3` for `Gemini-3`, if most of these abstracts write it so."""
    text, spaced = " ".join(abstracts), re.sub(r"-(?=\d)", " ", name)
    return max(name, spaced, key=text.count)
