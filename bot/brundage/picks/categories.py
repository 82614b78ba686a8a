"""The categories that a curator's papers are mainly in."""

from collections import Counter
from collections.abc import Sequence

from brundage.domain import Paper
from brundage.text.categories import in_categories, is_current

_MAIN_SHARE = 0.1
_FEWEST_PAPERS = 2
_MOST_CATEGORIES = 6


def main_categories(papers: Sequence[Paper]) -> dict[str, int]:
    """The primary categories of a tenth or more of the papers, the commonest first, with counts."""
    primary = Counter(paper.categories[0] for paper in papers if paper.categories)
    least = max(_FEWEST_PAPERS, _MAIN_SHARE * primary.total())
    common = primary.most_common(_MOST_CATEGORIES)
    return {name: count for name, count in common if count >= least and is_current(name)}


def missed_categories(papers: Sequence[Paper], polled: Sequence[str]) -> dict[str, int]:
    """The categories that would have to be polled too, with their numbers of papers.

    A main category counts even if these papers are cross-listed, since most of its others are not.
    """
    main = main_categories(papers)
    missed = {name: main[name] for name in main if not in_categories([name], polled)}
    covered = [*polled, *missed]
    outside = [p for p in papers if p.categories and not in_categories(p.categories, covered)]
    if len(outside) >= max(_FEWEST_PAPERS, _MAIN_SHARE * len(papers)):
        scattered = Counter(paper.categories[0] for paper in outside).most_common(_MOST_CATEGORIES)
        missed |= {name: count for name, count in scattered if is_current(name)}
    return missed
