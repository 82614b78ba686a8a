"""Why a paper was chosen, as a person would say it: the largest real causes, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from brundage.config.feeds import FeedSettings
from brundage.domain import Entry, Paper, Verdict
from brundage.scoring.scorer import Influence
from brundage.text.cleaning import counted, one_line
from brundage.text.matching import matches
from brundage.text.tex import readable

_SUBJECT_FIELDS = ("text", "title", "meaning")
# In log-odds. Less moves a score by under a third.
_LEAST_WEIGHT = 0.3
# A cause this much weaker than the largest is not why the paper was chosen.
_LEAST_SHARE = 0.5
_MOST_KEYWORDS = 2


@dataclass(frozen=True)
class Reason:
    """Only `private` may name a pick, or speak to the reader."""

    public: str = ""
    private: str = ""


@dataclass(frozen=True)
class Saved:
    """A paper that the feed learned from. `how` follows its title: "which you saved"."""

    paper: Paper
    how: str


def reason_for(
    entry: Entry, feed: FeedSettings, influences: Sequence[Influence], nearest: Saved | None
) -> Reason:
    """`influences` are those of the feed's model, and `nearest` is a pick that is truly close."""
    if entry.verdict is Verdict.ALWAYS:
        return _by_rule(entry.paper, feed)
    if feed.topic:
        return _on_topic(entry.paper, feed.topic.keywords, nearest)

    subject = sum(found.weight for found in influences if found.field in _SUBJECT_FIELDS)
    history = next((found for found in influences if found.picks), None)
    largest = max((found.weight for found in influences), default=0)
    least = max(_LEAST_WEIGHT, _LEAST_SHARE * largest)
    by_authors = ""
    if history and history.weight >= least:
        by_authors = f"By authors of {counted(history.picks, 'earlier pick')}."
    if not nearest or subject < least:
        return Reason(by_authors)
    causes = [by_authors, _close_to(nearest)]
    if not history or subject > history.weight:
        causes.reverse()
    return Reason(by_authors, " ".join(filter(None, causes)))


def _by_rule(paper: Paper, feed: FeedSettings) -> Reason:
    for author in feed.always_authors:
        if matches(paper, (), (author,)):
            name = one_line(author)
            return Reason(f"By {name}, whom the feed follows.", f"By {name}, whom you follow.")
    if said := _said(paper, feed.always_keywords):
        return Reason(
            f"Mentions {said}, which the feed follows.", f"Mentions {said}, which you follow."
        )
    return Reason()


def _on_topic(paper: Paper, keywords: Sequence[str], nearest: Saved | None) -> Reason:
    if said := _said(paper, keywords):
        return Reason(f"On the feed’s topic: {said}.", f"On your topic: {said}.")
    return Reason(private=_close_to(nearest) if nearest else "")


def _said(paper: Paper, keywords: Sequence[str]) -> str:
    """The keywords that the paper uses, the most specific first."""
    used = [one_line(keyword) for keyword in keywords if matches(paper, (keyword,), ())]
    telling = [k for k in used if not any(k != other and k in other for other in used)]
    return ", ".join(sorted(telling, key=len, reverse=True)[:_MOST_KEYWORDS])


def _close_to(saved: Saved) -> str:
    return f"Close to “{readable(saved.paper.title)}”, {saved.how}."
