"""Which of the scored papers make the edition, and the rule that decided each."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from brundage.config.feeds import FeedSettings
from brundage.domain import Paper, Verdict
from brundage.text.matching import matches

# Whether the paper in a row is nearly the same as any of those in the other rows.
TooSimilar = Callable[[int, Sequence[int]], bool]
# The share of a thread that is reserved for `always_keywords`.
_KEYWORDS_TAKE_ONE_IN = 3


@dataclass(frozen=True)
class Steering:
    """What a feed's reader has kept out of it."""

    rejected: frozenset[str] = frozenset()
    muted_phrases: tuple[str, ...] = ()
    muted_authors: tuple[str, ...] = ()


UNSTEERED = Steering()


def select_papers(
    papers: Sequence[Paper],
    scores: Sequence[float],
    feed: FeedSettings,
    already_posted: Collection[str],
    too_similar: TooSimilar,
    steering: Steering = UNSTEERED,
) -> dict[int, Verdict]:
    """A verdict for every row: first the chosen, then the rest, each from the best score down."""
    ranking = sorted(range(len(papers)), key=lambda row: (-scores[row], papers[row].id))
    decided: dict[int, Verdict] = {}
    by_author: list[int] = []
    by_keyword: list[int] = []
    for row in ranking:
        paper = papers[row]
        is_posted = paper.id in already_posted
        verdict = Verdict.ALREADY_POSTED if is_posted else ruling(paper, feed, steering)
        if verdict is Verdict.ALWAYS:
            (by_author if matches(paper, (), feed.always_authors) else by_keyword).append(row)
        elif verdict:
            decided[row] = verdict

    reserved = by_keyword[: max(feed.max_papers // _KEYWORDS_TAKE_ONE_IN, 1)]
    chosen = [*by_author, *reserved][: feed.max_papers]
    decided |= dict.fromkeys(chosen, Verdict.ALWAYS)
    # A common keyword would otherwise fill the minimum every day, and the model would have no say.
    minimum = min(feed.min_papers + len(reserved), feed.max_papers)
    for row in ranking:
        if row in decided:
            continue
        verdict = _by_score(scores[row], feed.threshold, is_short=len(chosen) < minimum)
        if verdict.chosen and len(chosen) >= feed.max_papers:
            verdict = Verdict.NO_ROOM
        elif verdict.chosen and feed.variety and too_similar(row, chosen):
            verdict = Verdict.TOO_SIMILAR
        if verdict.chosen:
            chosen.append(row)
        decided[row] = verdict

    # The other matches get only the room that is left.
    for row in [*by_author, *by_keyword]:
        if not decided[row].chosen and len(chosen) < feed.max_papers:
            chosen.append(row)
        decided[row] = Verdict.ALWAYS if row in chosen else Verdict.NO_ROOM
    # On a day of look-alikes, the promised minimum counts for more than variety.
    look_alikes = [row for row in ranking if decided[row] == Verdict.TOO_SIMILAR]
    for row in look_alikes[: max(feed.min_papers - len(chosen), 0)]:
        decided[row] = _by_score(scores[row], feed.threshold, is_short=True)
    return {row: decided[row] for row in sorted(ranking, key=lambda row: not decided[row].chosen)}


def ruling(paper: Paper, feed: FeedSettings, steering: Steering = UNSTEERED) -> Verdict | None:
    """The verdict that holds whatever the paper's score, if there is one."""
    if not feed.covers(paper.categories):
        return Verdict.OTHER_CATEGORY
    if paper.id in steering.rejected:
        return Verdict.REJECTED
    if matches(paper, steering.muted_phrases, steering.muted_authors):
        return Verdict.MUTED
    if paper.withdrawn:
        return Verdict.WITHDRAWN
    if matches(paper, feed.never_keywords, feed.never_authors):
        return Verdict.NEVER
    if matches(paper, feed.always_keywords, feed.always_authors):
        return Verdict.ALWAYS
    return None


def _by_score(score: float, threshold: float, is_short: bool) -> Verdict:
    if score >= threshold:
        return Verdict.PASSED
    return Verdict.FILLED_IN if is_short else Verdict.BELOW_THRESHOLD
