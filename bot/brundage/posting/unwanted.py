"""Keeping out of a waiting edition what its reader has rejected or muted since it was made."""

from dataclasses import replace

from brundage.config.settings import Settings
from brundage.domain import DailyEdition, Edition, Entry, Verdict
from brundage.store.database import Transaction
from brundage.store.reading import mutes_of
from brundage.store.thumbs import rejected_ids
from brundage.text.matching import matches


def with_unwanted_withdrawn(tx: Transaction, settings: Settings, edition: Edition) -> Edition:
    """A withdrawn paper keeps its position in the thread, and no message shows it."""
    if not (isinstance(edition, DailyEdition) and edition.feed in settings.feeds):
        return edition
    rejected = rejected_ids(tx, settings, edition.feed, edition.model)
    mutes = mutes_of(tx, edition.feed)
    phrases = tuple(text for kind, text in mutes if kind == "phrase")
    authors = tuple(text for kind, text in mutes if kind == "author")

    def steered(entry: Entry) -> Entry:
        is_muted = entry.verdict is not Verdict.ADDED and matches(entry.paper, phrases, authors)
        if is_muted or entry.paper.id in rejected:
            return replace(entry, paper=replace(entry.paper, withdrawn=True))
        return entry

    return replace(edition, entries=tuple(map(steered, edition.entries)))
