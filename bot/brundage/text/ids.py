"""arXiv identifiers."""

import re

_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ID = re.compile(
    rf"(?:arxiv:)?(?:(?P<new>{_MONTH}\.\d{{4,5}})"
    rf"|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?/(?P<number>{_MONTH}\d{{3}}))(?:v\d+)?",
    re.ASCII | re.IGNORECASE,
)

IdOrder = tuple[int, int, int]


def canonical_id(text: str) -> str | None:
    """The id without prefix, subject class or version; None unless all of `text` is one id."""
    match = _ID.fullmatch(text.strip())
    if not match:
        return None
    return match["new"] or f"{match['archive'].lower()}/{match['number']}"


def id_order(paper_id: str) -> IdOrder | None:
    """(year, month, number) of a canonical id. Old-style ids have no order across archives."""
    if "/" in paper_id:
        return None
    return 2000 + int(paper_id[:2]), int(paper_id[2:4]), int(paper_id[5:])
