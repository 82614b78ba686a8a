"""What an edition gains once its papers are chosen: missed papers, reasons and sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from brundage.context import Context
from brundage.domain import DailyEdition, Entry, Paper, Verdict
from brundage.editions.judge import Judge
from brundage.editions.missed import with_missed
from brundage.editions.reasons import reason_for
from brundage.editions.saved import nearest_saved
from brundage.editions.summaries import Summariser
from brundage.scoring.batch import Batch

_CHOSEN_BY_THE_FEED = (Verdict.PASSED, Verdict.FILLED_IN, Verdict.ALWAYS)
_PAPERS_REMEMBERED = 256


class Editor:
    """Meant for one run, whose feeds share what a language model writes."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._summariser = Summariser(context.settings.summaries)
        # Feeds often choose the same papers, whose features are then worked out once.
        self._alone = lru_cache(_PAPERS_REMEMBERED)(lambda paper: Batch([paper]))

    def finished(self, judge: Judge, edition: DailyEdition) -> DailyEdition:
        entries = with_missed(self._context, judge, edition).entries
        entries = with_reasons(self._context, judge, entries, self._alone)
        return replace(edition, entries=self._summariser.summarised(entries))


def with_reasons(
    context: Context, judge: Judge, entries: Sequence[Entry], alone: Callable[[Paper], Batch]
) -> tuple[Entry, ...]:
    """`alone` gives a batch of just that paper."""
    own = [entry for entry in entries if entry.verdict in _CHOSEN_BY_THE_FEED]
    papers = [entry.paper for entry in own]
    # Another model may stand in for the feed's own, and has not learned from its picks.
    is_feeds_own = judge.model == ("topic" if judge.feed.topic else judge.feed.model)
    feed = judge.feed if is_feeds_own else judge.feed.model_copy(update={"topic": None})
    nearest = nearest_saved(context, judge.name, papers) if is_feeds_own else [None] * len(own)
    explained = {}
    for row, entry in enumerate(own):
        influences = [] if feed.topic else judge.scorer.influences(alone(entry.paper), 0)
        reason = reason_for(entry, feed, influences, nearest[row])
        explained[entry.paper.id] = replace(
            entry, reason=reason.public, private_reason=reason.private
        )
    return tuple(explained.get(entry.paper.id, entry) for entry in entries)
