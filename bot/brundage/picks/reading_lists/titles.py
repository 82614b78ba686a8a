"""Whether an entry of a list and a paper are the same work, by title and authors."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from brundage.domain import Paper, Reference
from brundage.text.names import folded, surname
from brundage.text.tex import readable

_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
# Many works are called "Deep Reinforcement Learning"; a title this long is taken to be unique.
_DISTINCTIVE_WORDS = 4
_DISTINCTIVE_LETTERS = 20
_FEWEST_LETTERS = 8
_LEAST_SHARE_AGREEING = 0.5
# Mendeley stamps this id on works that have nothing to do with it.
_MENDELEYS_ID = "1011.1669"


class TitleIndex:
    def __init__(self, papers: Iterable[Paper]) -> None:
        self._papers: dict[bytes, list[Paper]] = defaultdict(list)
        for paper in papers:
            for key in title_keys(paper.title):
                self._papers[key].append(paper)

    def match(self, entry: Reference) -> Paper | None:
        """The one paper of that title, whose authors must agree if the entry names any."""
        found = {
            paper.id: paper
            for key in matchable_keys(entry)
            for paper in self._papers.get(key, ())
            if not entry.authors or _share_agreeing(entry, paper) >= _LEAST_SHARE_AGREEING
        }
        return found.popitem()[1] if len(found) == 1 else None


def title_keys(title: str) -> set[bytes]:
    """A title's letters and digits, in lower case, so that spellings of it compare equal.

    An accented letter is kept in one key and dropped from another, as a wrong encoding drops it.
    """
    spellings = [title]
    if "\\" in title or not title.isascii():
        text = readable(title)
        spellings = [folded(text), unicodedata.normalize("NFKC", text)]
    return {
        spelling.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC).lower()
        for spelling in spellings
    }


def matchable_keys(entry: Reference) -> set[bytes]:
    """The keys of the entry's title, if that is long enough to identify a paper."""
    if entry.authors:
        return {key for key in title_keys(entry.title) if len(key) >= _FEWEST_LETTERS}
    return {
        key
        for title in (entry.title, *entry.other_titles)
        if len(title.split()) >= _DISTINCTIVE_WORDS
        for key in title_keys(title)
        if len(key) >= _DISTINCTIVE_LETTERS
    }


def has_stray_id(entry: Reference, paper: Paper | None) -> bool:
    """Whether the entry's id is that of another work. `paper` is the id's, if it is stored.

    Titles change between versions and names are spelled in many ways, so both must differ.
    """
    if not (words := set(_words(entry.title))):
        return False
    if paper is None:
        return entry.paper_id == _MENDELEYS_ID
    if not (paper.authors and _words(entry.authors)) and entry.paper_id != _MENDELEYS_ID:
        return False
    its_words = set(_words(paper.title))
    is_alike = len(words & its_words) > _LEAST_SHARE_AGREEING * min(len(words), len(its_words))
    return not is_alike and not _share_agreeing(entry, paper)


def _share_agreeing(entry: Reference, paper: Paper) -> float:
    """Of the shorter list of authors, since either may be cut short."""
    named = entry.authors.splitlines()
    agreeing = sum(any(_may_be(name, author) for author in paper.authors) for name in named)
    return agreeing / max(min(len(named), len(paper.authors)), 1)


def _may_be(name: str, author: str) -> bool:
    """A bibliography may give only initials, or put the surname first without a comma."""
    words, family = _words(name), surname(author)
    if family not in words and surname(name) != family:
        return False
    initials = {word[0] for word in words if word != family}
    given = {word[0] for word in _words(author) if word != family}
    return not initials or not given or not initials.isdisjoint(given)


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", folded(text))
