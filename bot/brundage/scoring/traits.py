"""A paper's shape, apart from its subject. Each trait is a phrase that can be shown as it is."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache

from brundage.domain import Paper
from brundage.text.tex import readable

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


def traits(paper: Paper) -> list[str]:
    comments = paper.comments.lower()
    return [
        *at_least("has {} or more authors", len(paper.authors), (2, 3, 4, 6, 8, 11, 15, 22, 35)),
        *_link_traits(paper.abstract, comments),
        *_title_traits(paper.title),
        *at_least(
            "has an abstract of {}+ characters", len(paper.abstract), (700, 1000, 1300, 1600)
        ),
        *_comment_traits(comments),
        *category_traits(paper.categories),
        *at_least("is in {} or more categories", len(paper.categories), (2, 3, 4)),
    ]


def category_traits(categories: tuple[str, ...]) -> list[str]:
    listed = [f"is listed in {category}" for category in categories]
    return listed + [f"is mainly in {category}" for category in categories[:1]]


def author_label(name: str) -> str:
    """One label for the spellings of a name that differ in case, accents and punctuation."""
    if not name.isascii() or "\\" in name:
        name = unicodedata.normalize("NFKD", readable(name))
    return _NOT_A_LETTER.sub("", name).lower()


def at_least(phrase: str, number: int, steps: tuple[int, ...]) -> list[str]:
    return _phrases(phrase, steps)[: bisect_right(steps, number)]


@cache
def _phrases(phrase: str, steps: tuple[int, ...]) -> list[str]:
    return [phrase.format(step) for step in steps]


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


def _title_traits(title: str) -> list[str]:
    found = at_least("has a title of {} or more words", title.count(" ") + 1, (5, 7, 9, 12, 15))
    name, colon, _ = title.partition(":")
    if colon:
        found.append("has a subtitle" if " " in name else "has a name in its title")
    if "?" in title:
        found.append("asks a question in its title")
    if title[1:].islower():
        found.append("has a title in lower case")
    return found


def _comment_traits(comments: str) -> list[str]:
    if not comments:
        return ["has no comments"]
    pages = _PAGES.search(comments)
    return at_least("has {} or more pages", int(pages[1]) if pages else 0, (1, 7, 12, 20, 30, 45))
