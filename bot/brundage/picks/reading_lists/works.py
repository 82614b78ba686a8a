"""What a bibliography says of a work, in the form that arXiv's papers have."""

import html
import re
from collections.abc import Iterable
from itertools import islice

from brundage.domain import Reference
from brundage.text.cleaning import one_line
from brundage.text.names import clean_byline

LONGEST_TITLE = 400
_LONGEST_ABSTRACT = 4000
_LONGEST_AUTHORS = 4000
_MOST_AUTHORS = 100
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_MARKUP = re.compile(r"</?(?:jats:\w+|i|b|em|sub|sup|span|p|scp)\b[^<>]*>")
_BETWEEN_NAMES = re.compile(r";|\n|\s(?:and|&)\s")
_INITIALS = re.compile(r"(?:[A-Z][.\s-]*){1,3}")


def work(
    paper_id: str | None, title: str, authors: Iterable[str], abstract: str = "", year: str = ""
) -> Reference:
    """`year` is any text that holds the year of publication."""
    names = clean_byline(map(_given_names_first, islice(authors, _MOST_AUTHORS)))
    published = _YEAR.search(year)
    return Reference(
        paper_id,
        title=_tidy(title[:LONGEST_TITLE]),
        authors="\n".join(names),
        abstract=_tidy(abstract[:_LONGEST_ABSTRACT]),
        year=int(published[0]) if published else None,
    )


def split_authors(cell: str) -> list[str]:
    """The names in `Reed, Ada; Stone, Bo`, `Ada Reed, Bo Stone` or `Reed, A., Stone, B.`."""
    names: list[str] = []
    for group in _BETWEEN_NAMES.split(cell[:_LONGEST_AUTHORS].replace(" et al", ";")):
        parts = [part.strip() for part in group.split(",") if part.strip()]
        if len(parts) == 2 and (";" in cell or not all(" " in part for part in parts)):
            names.append(group)
            continue
        for index, part in enumerate(parts):
            if index and _INITIALS.fullmatch(part):
                names[-1] += f", {part}"
            else:
                names.append(part)
    return names


def _given_names_first(name: str) -> str:
    family, *others = name[:LONGEST_TITLE].split(",")
    # BibTeX writes `Reed, Jr., Ada`.
    return " ".join([*others[-1:], family, *others[:-1]])


def _tidy(text: str) -> str:
    return one_line(_MARKUP.sub("", html.unescape(text)))
