"""The link to a paper's own code."""

import re

from brundage.domain import Paper

_REPOSITORY = re.compile(
    r"(?<![\w./@-])(?:https?://)?(?:www\.)?"
    r"((?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)/[\w.-]{1,100}/[\w.-]{0,99}\w)",
    re.ASCII | re.IGNORECASE,
)


def code_link(paper: Paper) -> str | None:
    """A repository on a well-known host. Abstracts cite others' code first and their own last."""
    for text in (paper.comments, paper.abstract):
        if found := _REPOSITORY.findall(text.replace("\\_", "_")):
            return f"https://{found[-1]}"
    return None
