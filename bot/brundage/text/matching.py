"""Whether a paper has one of some keywords or authors."""

import re
from functools import lru_cache

from brundage.domain import Paper
from brundage.text.names import folded, name_key


def matches(paper: Paper, keywords: tuple[str, ...], authors: tuple[str, ...]) -> bool:
    if authors and not _names(authors).isdisjoint(map(name_key, paper.authors)):
        return True
    return bool(keywords) and any(
        _keyword_pattern(keywords).search(folded(text)) for text in (paper.title, paper.abstract)
    )


@lru_cache
def _keyword_pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words, with a hyphen as good as a space and a plural as good as the singular."""
    phrases = (
        r"[\s\-‐–]+".join(map(re.escape, re.split(r"[\s\-‐–]+", folded(keyword))))
        for keyword in keywords
    )
    either_number = "|".join(re.sub(r"(?<=[a-z]{2})y$", "(?:y|ies)", each) for each in phrases)
    return re.compile(rf"(?<!\w)(?:{either_number})(?:e?s)?(?!\w)")


@lru_cache
def _names(authors: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(name_key, authors))
