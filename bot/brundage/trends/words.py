"""The words of a title, in a form that case, TeX, hyphens and plurals do not change."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from brundage.text.tex import readable

Term = tuple[str, ...]
LONGEST_TERM = 3
# Stands for punctuation, which no phrase crosses.
BREAK = ""

_DASHES = r"\-‐‑–"
_LETTER = r"[^\W\d_]"
_PREFIX = "anti|auto|bi|co|de|hyper|inter|intra|multi|non|pre|re|semi|sub|un"
_PIECE = re.compile(
    rf"""
    (?P<word>
        (?:(?:{_PREFIX})[{_DASHES}](?={_LETTER}{{2}}) | \d[{_DASHES}](?=d\b))?  # pre-training, 3-D
        [^\W_]+
        (?: (?<={_LETTER})[{_DASHES}]\d[^\W_]* )?  # covid-19, gpt-4o
        (?: (?<=\d)\.\d[^\W_]* | [&'’](?!s\b)[^\W_]+ )*  # 3.5, R&D, don't
        (?: \+\+ | \#(?!\w) )?
    )(?:['’]s?(?!\w))?
    | (?P<pause>[^\s{_DASHES}'’"“”‘/] | (?<!\S)[{_DASHES}](?!\S))
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNSPOKEN = re.compile(f"[{_DASHES}'’\u0300-\u036f]")
_PLURAL_ACRONYM = re.compile(r"[A-Z]{2}s")
_IRREGULAR = {
    "analyses": "analysis", "automata": "automaton", "biases": "bias", "buses": "bus",
    "corpora": "corpus", "criteria": "criterion", "equilibria": "equilibrium", "gases": "gas",
    "hypotheses": "hypothesis", "indices": "index", "lenses": "lens", "matrices": "matrix",
    "maxima": "maximum", "minima": "minimum", "nuclei": "nucleus", "spectra": "spectrum",
    "supernovae": "supernova", "vertices": "vertex", "viruses": "virus", "vortices": "vortex",
    "atlases": "atlas", "coronaviruses": "coronavirus", "phenomena": "phenomenon",
}  # fmt: skip
_ENDS_OF_PLURALS = "saei"
_NOT_PLURAL = frozenset({"news", "does", "bias", "lens", "means", "this", "plus", "ours"})
# Endings that singular and plural share once the s is gone: cache(s), approach(es), movie(s).
_SHARED_ENDING = re.compile(r"(?:(?<=ss|ch|sh)|(?<=\w\wx))e$")


def words_of(text: str) -> list[str]:
    return list(plain_words(readable(text)))


def plain_words(text: str) -> Iterator[str]:
    """The words of a text that has no TeX."""
    return chain.from_iterable(map(_words_between_spaces, text.split()))


def term_of(text: str) -> Term:
    return tuple(word for word in words_of(text) if word != BREAK)


def terms_in(text: str) -> Iterator[Term]:
    words = words_of(text)
    for size in range(1, LONGEST_TERM + 1):
        phrases = zip(*(words[offset:] for offset in range(size)), strict=False)
        yield from (phrase for phrase in phrases if BREAK not in phrase)


def spelling(term: Term, texts: Iterable[str]) -> str:
    """The commonest way in which these texts write the term; the singular if it is in fair use."""
    forms = Counter(form for text in texts for form in _forms_in(readable(text), term))
    if not forms:
        return " ".join(term)
    singular = Counter({form: n for form, n in forms.items() if _ends_in_singular(form)})
    return (singular if 5 * singular.total() >= forms.total() else forms).most_common(1)[0][0]


def _forms_in(text: str, term: Term) -> Iterator[str]:
    pieces = list(_PIECE.finditer(text))
    words = tuple(_standard(piece["word"]) for piece in pieces)
    for start in range(len(words)):
        if words[start : start + len(term)] == term:
            form = text[pieces[start].start() : pieces[start + len(term) - 1].end("word")]
            yield re.sub('["“”‘]', "", form)


def _ends_in_singular(form: str) -> bool:
    return not form.endswith("s") and form.split()[-1].lower() not in _IRREGULAR


@lru_cache(maxsize=1 << 16)
def _words_between_spaces(chunk: str) -> tuple[str, ...]:
    # A short cut for plain words, since `import` spends much of its time here.
    if chunk.isascii() and chunk.isalnum():
        word = chunk.lower()
        return (_standard(chunk) if word[-1] in _ENDS_OF_PLURALS else word,)
    return tuple([_standard(word) for word, _ in _PIECE.findall(chunk)])


def _standard(word: str | None) -> str:
    if not word:
        return BREAK
    if len(word) == 3 and _PLURAL_ACRONYM.fullmatch(word):
        return word[:-1].lower()
    if word.isascii() and word.isalnum():
        return _singular(word.lower())
    return _singular(_UNSPOKEN.sub("", unicodedata.normalize("NFKD", word).casefold()))


def _singular(word: str) -> str:
    """Only ever compared, never shown, so it need not be English."""
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or word in _NOT_PLURAL or word.endswith("ss"):
        return word
    word = word.removesuffix("s")
    if not word.endswith("e"):
        return word
    return word[:-2] + "y" if word.endswith("ie") else _SHARED_ENDING.sub("", word)
