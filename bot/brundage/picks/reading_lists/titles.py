"""Finding the paper of an entry that has no id, where its title leaves no doubt."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from brundage.domain import Paper, Reference
from brundage.text.tex import readable

_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
# Many works are called "Deep Reinforcement Learning"; a title this long is taken to be unique.
_DISTINCTIVE_WORDS = 4
_DISTINCTIVE_LETTERS = 20
_FEWEST_LETTERS = 8


def title_key(title: str) -> bytes:
    """A title's letters and digits, in lower case, so that spellings of it compare equal."""
    if "\\" in title or not title.isascii():
        title = unicodedata.normalize("NFKC", readable(title))
    return title.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC).lower()


def matchable_keys(references: Iterable[Reference]) -> set[bytes]:
    return {title_key(entry.title) for entry in references if _is_matchable(entry)}


def certain_match(entry: Reference, same_title: Sequence[Paper]) -> str | None:
    """The one paper of that title, which must share an author if the entry names any."""
    if not _is_matchable(entry):
        return None
    if named := set(_words(entry.authors)):
        same_title = [paper for paper in same_title if not named.isdisjoint(_surnames(paper))]
    elif not _is_distinctive(entry.title):
        return None
    return same_title[0].id if len(same_title) == 1 else None


def _is_matchable(entry: Reference) -> bool:
    if entry.paper_id:
        return False
    if entry.authors:
        return len(title_key(entry.title)) >= _FEWEST_LETTERS
    return _is_distinctive(entry.title)


def _is_distinctive(title: str) -> bool:
    return (
        len(title.split()) >= _DISTINCTIVE_WORDS and len(title_key(title)) >= _DISTINCTIVE_LETTERS
    )


def _surnames(paper: Paper) -> list[str]:
    return [words[-1] for author in paper.authors if (words := _words(author))]


def _words(names: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", readable(names)).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]{2,}", unaccented.lower())
