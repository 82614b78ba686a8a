"""A title as a query for arXiv's search, which matches words and not punctuation."""

import re

from brundage.text.names import surname
from brundage.text.tex import readable

_BETWEEN_WORDS = re.compile(r"[\s/‐-―-]+")
_PUNCTUATION = "\"'“”‘’()[],.:;?!"
_MOST_WORDS = 12
# Fewer words than this are in too many titles.
_WORDS_WITHOUT_AUTHOR = 4


def title_query(title: str, first_author: str, *, narrow: bool = False) -> str | None:
    """None if the title has no word to search for. `narrow` always asks for the author too."""
    if not (words := _longest_plain_run(title)[:_MOST_WORDS]):
        return None
    query = f'ti:"{" ".join(words)}"'
    family = surname(first_author)
    if (narrow or len(words) < _WORDS_WITHOUT_AUTHOR) and family:
        return f"({query} AND au:{family})"
    return query


def _longest_plain_run(title: str) -> list[str]:
    """How arXiv indexes a word with an accent, an apostrophe or TeX is unknown, so none is sent."""
    runs: list[list[str]] = [[]]
    for token in _BETWEEN_WORDS.split(readable(title).lower()):
        word = token.strip(_PUNCTUATION)
        if word.isascii() and word.isalnum():
            runs[-1].append(word)
        elif word:
            runs.append([])
    return max(runs, key=lambda run: len("".join(run)))
