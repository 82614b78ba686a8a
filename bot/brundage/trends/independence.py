"""Papers that are no sign of a trend: one group's series, and the entries to a contest."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from brundage.domain import Paper
from brundage.text.names import name_key

_CONTEST = re.compile(r"\b(shared[ -]task|challenge|competition|workshop|proceedings)\b", re.I)
# Every other abstract speaks of a challenge; only an event has a capital or a year.
_NAMED_CONTEST = re.compile(
    r"\w (?:Challenge|Competition|Shared Task)\b|\b20\d\d (?:challenge|competition|shared task)\b"
)
_YEAR = re.compile(r"(?:(?<!\d)20|(?<=[A-Z]{3})['’]?)(\d\d)(?!\w)")  # NTIRE 2021, WMT22
_CONTEST_SHARE = 0.3
# Among hundreds of papers, two by a Wei Wang are not a series.
_SERIES_SHARE = 0.05


def is_contest(papers: Sequence[Paper]) -> bool:
    """Whether they are mostly the papers of one event, such as `... at SemEval-2021 Task 5`."""
    return sum(map(_names_an_event, papers)) >= _CONTEST_SHARE * len(papers)


def sequels(papers: Sequence[Paper]) -> list[int]:
    """The positions of the papers that share an author with one before them."""
    teams = [set(map(_author_key, paper.authors)) - {""} for paper in papers]
    written = Counter(name for team in teams for name in team)
    prolific = {name for name, number in written.items() if number >= _SERIES_SHARE * len(papers)}
    seen: set[str] = set()
    positions = []
    for position, team in enumerate(teams):
        if not seen.isdisjoint(team):
            positions.append(position)
        seen |= team & prolific
    return positions


def _names_an_event(paper: Paper) -> bool:
    years = {2000 + int(year) for year in _YEAR.findall(paper.title)}
    return bool(
        years & {paper.day.year, paper.day.year + 1}
        or _CONTEST.search(paper.title)
        or _NAMED_CONTEST.search(paper.abstract)
    )


@lru_cache(maxsize=1 << 15)
def _author_key(author: str) -> str:
    """`Team 7` is not `Team 8`."""
    return name_key(author) + "".join(filter(str.isdecimal, author))
