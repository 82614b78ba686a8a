"""Authors' names: where one ends and the next begins, and when two spellings are one person."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from brundage.text.cleaning import one_line
from brundage.text.tex import readable

_SUFFIX = r"(?:[JS]n?r|II|III|IV)"
_ET_AL = r"(?i:et\.? ?al)\b\.?"
_AFFILIATION = re.compile(r"\^?\([^()]*\)")
_DEEPEST_AFFILIATION = 3
_BETWEEN_NAMES = re.compile(r"[,;:，；：、]|(?<!\S)(?:and|AND|&|on behalf of(?: the)?)(?!\S)")
_ONLY_A_SUFFIX = re.compile(rf"(?:{_SUFFIX}|[js]r|[JS]R|2nd|3rd)\.?")
_NO_NAME = re.compile(
    rf"[\W\d_]*|[\W\d_]+{_SUFFIX}\.?|(?:\d+ )?others|Ph\.? ?D\.?|M\.D\.|IEEE"
    r"|(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow)"
)
_AROUND_A_NAME = re.compile(
    r"^(?:and|&|(?:for |on behalf of )the) |(?: and| &)$"
    rf"|(?:^|,? )(?:{_ET_AL}|and (?:\d+ )?others)$"
)
# These mark a list's entry that is not simply one name.
_NEEDS_A_LOOK = re.compile(
    rf"[,:：&*†‡\\{{~]|\b(?:and|the|[JS]n?r|I[IV]+)\b|\b{_ET_AL}|^\S*$|Member|Fellow|Ph"
)
_FOLDED_SUFFIX = re.compile(rf"(?<=\S)(?:, ?|[ -])(?:{_SUFFIX.lower()}|2nd|3rd)\.?(?=,|$)")
_FOLDED_HONORIFIC = re.compile(r"^(?:(?:dr|prof)\.? )+(?=\S+ \S)")
# A digit that clings to a name only points to an affiliation.
_WORD = re.compile(r"[^\W\d_]+|\b\d+")
_NICKNAME = re.compile(r'\([^()]*\)|["“][^"“”]*["”]')
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NAMES_REMEMBERED = 50_000


def split_byline(line: str) -> tuple[str, ...]:
    """`A Team: A. One (MIT, USA), B. Two, Jr. and C. Three et al.` as four names."""
    line = readable(line)
    for _ in range(_DEEPEST_AFFILIATION):
        line = _AFFILIATION.sub(" ", line)
    return clean_byline(_BETWEEN_NAMES.split(line))


def clean_byline(entries: Iterable[str]) -> tuple[str, ...]:
    """The names in a list that some other program split, perhaps in the wrong spots."""
    names: list[str] = []
    for entry in map(one_line, entries):
        if entry[:1].isalpha() and not _NEEDS_A_LOOK.search(entry):
            names.append(entry)
            continue
        for part in _parts(readable(entry)):
            name = _AROUND_A_NAME.sub("", part.lstrip(" ,").rstrip(" ,*†‡")).strip(" ,*†‡")
            if _ONLY_A_SUFFIX.fullmatch(name) and names:
                names[-1] += f" {name}"
            elif not _NO_NAME.fullmatch(name):
                names.append(name)
    return tuple(names)


def _parts(entry: str) -> list[str]:
    """Split at a colon and before a suffix. The comma of `Reed, Ada` is left alone."""
    # Release 0.1 took the start of `Jr-Wei Lin` for a suffix, and kept two names as one.
    return re.split(rf"[:：]|, (?={_SUFFIX}(?:\.?$|[-. ]+\w+ \w))", entry)


@lru_cache(_NAMES_REMEMBERED)
def name_key(name: str) -> str:
    """The same for `Müller, Anna-Lena B.` and `Anna Lena Muller Jr.`"""
    words = _words(name)
    middle = [word for word in words[1:-1] if len(word) > 1]
    return "".join(words[:1] + middle + words[1:][-1:])


def surname(name: str) -> str:
    """Its last word, folded."""
    return "".join(_words(name)[-1:])


def _words(name: str) -> list[str]:
    """From the first name to the last."""
    plain = _FOLDED_HONORIFIC.sub("", _NICKNAME.sub(" ", folded(name)).strip())
    if len(plain.split()) > 2:  # Ii is a surname too.
        plain = _FOLDED_SUFFIX.sub("", plain)
    last, _, first = plain.partition(",")
    return _WORD.findall(re.sub("['’]", "", f"{first} {last}"))


def folded(text: str) -> str:
    """Without TeX, capitals and accents."""
    text = readable(text).casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
    return "".join(char for char in letters if not unicodedata.combining(char))
