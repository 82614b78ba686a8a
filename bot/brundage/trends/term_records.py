"""All that is known of each term that was ever listed. It reads no counts, so it is cheap."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any

from brundage.domain import Buzzword, Paper, TermState, WeeklyEdition
from brundage.store.database import Transaction
from brundage.store.state import recall
from brundage.text.weeks import weeks_before
from brundage.trends.words import term_of


@dataclass(frozen=True)
class TermRecord:
    """One term among the papers of one set of categories.

    `key` is the same however the term is spelt. `mentions` are the editions that listed it, oldest
    first. `curve` is its count in each week from `curve_start` to the latest week that was posted,
    and `state` is its state in that week.
    """

    key: str
    mentions: tuple[tuple[WeeklyEdition, Buzzword], ...]
    state: TermState
    curve_start: date
    curve: tuple[int, ...]

    @property
    def latest(self) -> Buzzword:
        """It has the term's spelling, where it is counted, its expansion and its companions."""
        return self.mentions[-1][1]

    @property
    def defined(self) -> Buzzword | None:
        """The first mention that has a meaning."""
        return next((buzzword for _, buzzword in self.mentions if buzzword.meaning), None)

    @property
    def first_week(self) -> date:
        return self.mentions[0][0].day

    @property
    def last_week(self) -> date:
        """The Monday of the curve's last count."""
        return self.curve_start + timedelta(weeks=len(self.curve) - 1)

    @property
    def papers(self) -> list[Paper]:
        """The examples of every mention, the latest mention's first."""
        examples = (paper for _, buzzword in self.mentions[::-1] for paper in buzzword.examples)
        return list({paper.id: paper for paper in examples}.values())


@lru_cache(maxsize=4096)  # The site asks for it at every mention of every term.
def term_key(term: str) -> str:
    return "-".join(term_of(term))


def curves_key(categories: Sequence[str], never_categories: Sequence[str]) -> str:
    """Where `weekly` keeps the curves of the terms that it follows in these categories."""
    names = [*sorted(categories), *(f"-{name}" for name in sorted(never_categories))]
    return " ".join(["trends.curves", *names])


def lack_curves(tx: Transaction, editions: Sequence[WeeklyEdition]) -> bool:
    """Whether these editions list terms, and `weekly` has made none since release 0.1.0."""
    if any(each.usual_since for each in editions) or not any(each.buzzwords for each in editions):
        return False
    return not recall(tx, curves_key((), ()))


def term_records(tx: Transaction, editions: Sequence[WeeklyEdition]) -> list[TermRecord]:
    """The terms of some feeds that now read the same categories, the newest newcomer first."""
    editions = sorted(editions, key=lambda edition: edition.day)
    if not editions:
        return []
    mentions: dict[str, dict[date, tuple[WeeklyEdition, Buzzword]]] = defaultdict(dict)
    for edition in editions:
        for buzzword in edition.buzzwords:
            mentions[term_key(buzzword.term)].setdefault(edition.day, (edition, buzzword))
    curves = recall(tx, curves_key(editions[-1].categories, editions[-1].never_categories)) or {}
    records = [
        _record(key, tuple(weeks.values()), curves.get(key)) for key, weeks in mentions.items()
    ]
    return sorted(records, key=lambda record: record.first_week, reverse=True)


def _record(
    key: str, mentions: tuple[tuple[WeeklyEdition, Buzzword], ...], kept: dict[str, Any] | None
) -> TermRecord:
    if kept:
        start = date.fromisoformat(kept["start"])
        return TermRecord(key, mentions, TermState(kept["state"]), start, tuple(kept["curve"]))
    edition, latest = mentions[-1]
    start = weeks_before(edition.day, len(latest.curve) - 1)
    return TermRecord(key, mentions, latest.state, start, latest.curve)
