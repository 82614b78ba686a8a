"""The links to a paper's own code and project page."""

import re

from brundage.domain import Paper

_REPOSITORY = re.compile(
    r"(?<![\w./@-])(?:https?://)?(?:www\.)?"
    r"((?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/[\w.-]{1,100}/[\w.-]{0,99}\w)",
    re.ASCII | re.IGNORECASE,
)
_PAGE = re.compile(
    r"(?<![\w./@-])(?:https?://(?:[\w-]{1,63}\.){1,5}[a-z]{2,24}|[\w-]{1,63}\.github\.io)"
    r"(?![\w@:-]|\.\w)(?:/[\w./~%+-]{0,120}[\w/])?+(?![\w?=-])",
    re.ASCII | re.IGNORECASE,
)
_SAYS_PROJECT = re.compile(
    r"\b(?:project|web ?(?:site|page)|home ?page|demos?|videos?)\b[^.,;]{0,45}$", re.IGNORECASE
)
_SAYS_VENUE = re.compile(r"\b(?:workshop|conference|challenge|journal)\b[^.,;]{0,45}$", re.I)
_NEVER_A_PROJECT = re.compile(r"//(?:\w+\.)?(?:arxiv\.org|doi\.org|openreview\.net|github\.com)\b")
_WORDS_BEFORE = 70


def code_link(paper: Paper) -> str | None:
    """A repository on a well-known host. Abstracts cite others' code first and their own last."""
    for text in (paper.comments, paper.abstract):
        if found := _REPOSITORY.findall(text.replace("\\_", "_")):
            return f"https://{found[-1]}"
    return None


def project_link(paper: Paper) -> str | None:
    """A page that the authors call their project's, or one on GitHub Pages."""
    for field in (paper.comments, paper.abstract):
        text = field.replace("\\_", "_")
        for found in reversed(list(_PAGE.finditer(text))):
            link = found[0] if "://" in found[0] else f"https://{found[0]}"
            before = text[max(found.start() - _WORDS_BEFORE, 0) : found.start()]
            if (
                _NEVER_A_PROJECT.search(link)
                or _REPOSITORY.match(link)
                or _SAYS_VENUE.search(before)
            ):
                continue
            if _SAYS_PROJECT.search(before) or ".github.io" in link:
                return link
    return None
