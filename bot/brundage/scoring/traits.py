"""A paper's shape, apart from its subject. Each trait is a phrase that can be shown as it is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from brundage.domain import Paper
from brundage.scoring.terms import Array
from brundage.text.tex import readable

# For each phrase, the rows of the papers that it is true of.
Traits = dict[str, Array]

_LINK_TRAITS = {
    "github.com": "links its code",
    "github.io": "has a project page",
    "huggingface.co": "links models or data on Hugging Face",
    "hf.co/": "links models or data on Hugging Face",
    "anonymous.4open": "links anonymous code",
}
_LINK = re.compile(r"https?://(?:www\.)?([\w.-]+)(?:/([\w.-]+))?")
_HOSTS_OF_ACCOUNTS = ("github.com", "huggingface.co")
_PAGES = re.compile(r"(?<!\d)(\d{1,3}) ?pages")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_ASCII_NON_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())


def traits(papers: Sequence[Paper]) -> Traits:
    team_sizes = [len(paper.authors) for paper in papers]
    lengths = [len(paper.abstract) for paper in papers]
    listed = [paper.categories for paper in papers]
    comments = [paper.comments.lower() for paper in papers]
    return {
        **at_least("has {} or more authors", team_sizes, (2, 3, 4, 6, 8, 11, 15, 22, 35)),
        **_by_phrase(map(_link_traits, (paper.abstract for paper in papers), comments)),
        **_title_traits([paper.title for paper in papers]),
        **at_least("has an abstract of {}+ characters", lengths, (700, 1000, 1300, 1600)),
        **_comment_traits(comments),
        **_by_phrase(map(category_traits, listed)),
        **at_least("is in {} or more categories", list(map(len, listed)), (2, 3, 4)),
    }


def category_traits(categories: tuple[str, ...]) -> list[str]:
    listed = [f"is listed in {category}" for category in categories]
    return listed + [f"is mainly in {category}" for category in categories[:1]]


def author_label(name: str) -> str:
    """One label for the spellings of a name that differ in case, accents and punctuation."""
    if name.isascii() and "\\" not in name:  # Most are, and this is three times as fast.
        return name.encode().translate(None, _ASCII_NON_LETTERS).decode().lower()
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", readable(name))).lower()


def having(is_true: ArrayLike) -> Array:
    return np.flatnonzero(is_true)


def at_least(phrase: str, numbers: ArrayLike, steps: tuple[int, ...]) -> Traits:
    numbers = np.asarray(numbers)
    return {phrase.format(step): having(numbers >= step) for step in steps}


def _by_phrase(phrases_of_papers: Iterable[Iterable[str]]) -> Traits:
    rows = defaultdict(list)
    for row, phrases in enumerate(phrases_of_papers):
        for phrase in phrases:
            rows[phrase].append(row)
    return {phrase: np.array(some) for phrase, some in rows.items()}


def _link_traits(abstract: str, comments: str) -> set[str]:
    text = f"{abstract.lower()} {comments}" if "/" in abstract else comments
    found = {trait for host, trait in _LINK_TRAITS.items() if host in text}
    for host, account in _LINK.findall(text) if "://" in text else ():
        host = host.rstrip(".")
        if host in _HOSTS_OF_ACCOUNTS:
            found.add(f"links {host}/{account.rstrip('.')}")
        else:
            found.add(f"links {host}")
            if not any(known in f"{host}/" for known in _LINK_TRAITS):
                found.add("links a website")
        found.add("has a link")
    return found


def _title_traits(titles: Sequence[str]) -> Traits:
    words = [title.count(" ") + 1 for title in titles]
    leads = [title.partition(":")[0] if ":" in title else None for title in titles]
    return {
        **at_least("has a title of {} or more words", words, (5, 7, 9, 12, 15)),
        "has a subtitle": having([lead is not None and " " in lead for lead in leads]),
        "has a name in its title": having([lead is not None and " " not in lead for lead in leads]),
        "asks a question in its title": having(["?" in title for title in titles]),
        "has a title in lower case": having([title[1:].islower() for title in titles]),
    }


def _comment_traits(comments: Sequence[str]) -> Traits:
    pages = [int(found[1]) if (found := _PAGES.search(one)) else 0 for one in comments]
    return {
        "has no comments": having([not one for one in comments]),
        **at_least("has {} or more pages", pages, (1, 7, 12, 20, 30, 45)),
    }
