"""The sentence that goes with each paper of an edition."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from brundage.config.summaries import SummarySettings
from brundage.domain import Entry, Paper
from brundage.editions.sentence_chooser import best_sentence
from brundage.text.clauses import clause_cuts

_LONGEST = 400


def authors_sentence(paper: Paper) -> str:
    """Plain text. Nothing, if the paper has no abstract or no sentence of it will do."""
    return _sentence(paper.title, paper.abstract)


def summarised(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """With the authors' sentence where none is stored: near misses, and editions of 0.1.0."""
    return tuple(
        entry if entry.summary else replace(entry, summary=authors_sentence(entry.paper))
        for entry in entries
    )


class Summariser:
    """Gives chosen papers their sentence: a language model's, if one is set."""

    def __init__(self, settings: SummarySettings) -> None:
        self._model = None
        if settings.url:
            from brundage.editions.language_model import LanguageModel

            self._model = LanguageModel(settings)

    def summarised(self, entries: Iterable[Entry]) -> tuple[Entry, ...]:
        return tuple(self._with_sentence(e) if e.verdict.chosen else e for e in entries)

    def _with_sentence(self, entry: Entry) -> Entry:
        paper = entry.paper
        if self._model and paper.abstract and (written := self._model.sentence(paper)):
            return replace(entry, summary=written, machine_written=True)
        return replace(entry, summary=authors_sentence(paper))


# Feeds often choose the same papers.
@lru_cache(maxsize=500)
def _sentence(title: str, abstract: str) -> str:
    whole = best_sentence(title, abstract)
    if len(whole) <= _LONGEST:
        return whole
    return next((cut for cut in clause_cuts(whole) if len(cut) <= _LONGEST), whole)
