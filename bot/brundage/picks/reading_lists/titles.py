"""Finding the paper of an entry that has no id, where its title leaves no doubt."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from brundage.domain import Paper
from brundage.picks.reading_lists.document import Reference
from brundage.text.tex import readable

_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())
# Many works are called "Deep Reinforcement Learning"; a title this long names one.
_WORDS_THAT_STAND_ALONE = 4
_LETTERS_THAT_STAND_ALONE = 20
_FEWEST_LETTERS = 8


def title_key(title: str) -> bytes:
    """What is left of a title when case, punctuation, TeX and encodings have had their way."""
    if "\\" in title or not title.isascii():
        title = unicodedata.normalize("NFKC", readable(title))
    return title.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC).lower()


def matchable_keys(references: Iterable[Reference]) -> set[bytes]:
    return {title_key(entry.title) for entry in references if _is_matchable(entry)}


def certain_match(entry: Reference, namesakes: Sequence[Paper]) -> str | None:
    """The one paper of that title, which must share an author if the entry names any."""
    if not _is_matchable(entry):
        return None
    if named := set(_words(entry.authors)):
        namesakes = [paper for paper in namesakes if not named.isdisjoint(_surnames(paper))]
    elif not _stands_alone(entry.title):
        return None
    return namesakes[0].id if len(namesakes) == 1 else None


def _is_matchable(entry: Reference) -> bool:
    if entry.paper_id:
        return False
    if entry.authors:
        return len(title_key(entry.title)) >= _FEWEST_LETTERS
    return _stands_alone(entry.title)


def _stands_alone(title: str) -> bool:
    return (
        len(title.split()) >= _WORDS_THAT_STAND_ALONE
        and len(title_key(title)) >= _LETTERS_THAT_STAND_ALONE
    )


def _surnames(paper: Paper) -> list[str]:
    return [words[-1] for author in paper.authors if (words := _words(author))]


def _words(names: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", readable(names)).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z]{2,}", unaccented.lower())
