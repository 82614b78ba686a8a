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
    """With the authors' sentence wherever there is none, as in editions that 0.1.0 stored."""
    return tuple(
        entry if entry.summary else replace(entry, summary=authors_sentence(entry.paper))
        for entry in entries
    )


class Summariser:
    """Gives new entries their sentence: a language model's for the chosen, if one is set."""

    def __init__(self, settings: SummarySettings) -> None:
        self._model = None
        if settings.url:
            from brundage.editions.language_model import LanguageModel

            self._model = LanguageModel(settings)

    def summarised(self, entries: Iterable[Entry]) -> tuple[Entry, ...]:
        return summarised(map(self._machine_written, entries))

    def _machine_written(self, entry: Entry) -> Entry:
        paper = entry.paper
        if not (self._model and entry.verdict.chosen and paper.abstract):
            return entry
        sentence = self._model.sentence(paper)
        return replace(entry, summary=sentence, machine_written=bool(sentence))


# Feeds often choose the same papers.
@lru_cache(maxsize=500)
def _sentence(title: str, abstract: str) -> str:
    whole = best_sentence(title, abstract)
    if len(whole) <= _LONGEST:
        return whole
    return next((cut for cut in clause_cuts(whole) if len(cut) <= _LONGEST), whole)
