"""Which of the scored papers make the edition, and the rule that decided each."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import cache

from brundage.config.feeds import FeedSettings
from brundage.domain import Paper, Verdict
from brundage.text.tex import readable

# Whether the paper in a row is nearly the same as any of those in the other rows.
TooSimilar = Callable[[int, Sequence[int]], bool]
# Unicode does not take these apart into a letter and an accent.
_STROKES = str.maketrans("łøđı", "lodi")


def select_papers(
    papers: Sequence[Paper],
    scores: Sequence[float],
    feed: FeedSettings,
    already_posted: Collection[str],
    too_similar: TooSimilar,
) -> dict[int, Verdict]:
    """A verdict for every row: first the chosen, then the rest, each from the best score down."""
    ranking = sorted(range(len(papers)), key=lambda row: (-scores[row], papers[row].id))
    verdicts = {
        row: Verdict.ALREADY_POSTED
        if papers[row].id in already_posted
        else ruling(papers[row], feed)
        for row in ranking
    }
    chosen: list[int] = []
    decided: dict[int, Verdict] = {}
    for row in sorted(ranking, key=lambda row: verdicts[row] != Verdict.ALWAYS):
        verdict = verdicts[row] or _by_score(scores[row], len(chosen), feed)
        if verdict.chosen and len(chosen) >= feed.max_papers:
            verdict = Verdict.NO_ROOM
        elif verdict.chosen and not verdicts[row] and feed.variety and too_similar(row, chosen):
            verdict = Verdict.TOO_SIMILAR
        if verdict.chosen:
            chosen.append(row)
        decided[row] = verdict
    # On a day of look-alikes, the promised minimum counts for more than variety.
    look_alikes = [row for row in ranking if decided[row] == Verdict.TOO_SIMILAR]
    for row in look_alikes[: max(feed.min_papers - len(chosen), 0)]:
        decided[row] = Verdict.PASSED if scores[row] >= feed.threshold else Verdict.FILLED_IN
    return {row: decided[row] for row in sorted(ranking, key=lambda row: not decided[row].chosen)}


def ruling(paper: Paper, feed: FeedSettings) -> Verdict | None:
    """The verdict that holds whatever the paper's score, if there is one."""
    if paper.withdrawn:
        return Verdict.WITHDRAWN
    if _matches(paper, feed.never_keywords, feed.never_authors):
        return Verdict.NEVER
    if _matches(paper, feed.always_keywords, feed.always_authors):
        return Verdict.ALWAYS
    return None


def _by_score(score: float, chosen: int, feed: FeedSettings) -> Verdict:
    if score >= feed.threshold:
        return Verdict.PASSED
    return Verdict.FILLED_IN if chosen < feed.min_papers else Verdict.BELOW_THRESHOLD


def _matches(paper: Paper, keywords: tuple[str, ...], authors: tuple[str, ...]) -> bool:
    if authors and not _names(authors).isdisjoint(map(_name, paper.authors)):
        return True
    return bool(keywords) and any(
        _keyword_pattern(keywords).search(_folded(text)) for text in (paper.title, paper.abstract)
    )


@cache
def _keyword_pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words, with a hyphen as good as a space and a plural as good as the singular."""
    phrases = (
        r"[\s\-‐–]+".join(map(re.escape, re.split(r"[\s\-‐–]+", _folded(keyword))))
        for keyword in keywords
    )
    either_number = "|".join(re.sub(r"(?<=[a-z]{2})y$", "(?:y|ies)", each) for each in phrases)
    return re.compile(rf"(?<!\w)(?:{either_number})(?:e?s)?(?!\w)")


@cache
def _names(authors: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    return frozenset(map(_name, authors))


def _name(author: str) -> tuple[str, ...]:
    """`Müller, Anna B.` and `Anna Muller` are one name."""
    last, _, first = _folded(author).partition(",")
    words = re.findall(r"\w+", f"{first} {last}")
    return tuple(words[:1] + [word for word in words[1:-1] if len(word) > 1] + words[1:][-1:])


def _folded(text: str) -> str:
    text = readable(text).casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_STROKES)
    return "".join(c for c in letters if not unicodedata.combining(c))
