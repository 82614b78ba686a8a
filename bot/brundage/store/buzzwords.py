"""A weekly edition as the JSON of its row. Fields that older releases lack take their defaults."""

from dataclasses import fields
from datetime import date
from typing import Any

from sqlalchemy import Row

from brundage.domain import Buzzword, CountedIn, Paper, TermState, WeeklyEdition
from brundage.store.database import Transaction
from brundage.store.papers import get_papers

_CATEGORY_LISTS = ("categories", "never_categories", "main_categories")


def weekly_json(edition: WeeklyEdition) -> dict[str, Any]:
    return {
        "rises": [_buzzword_json(buzzword) for buzzword in edition.buzzwords],
        "imagined_title": edition.imagined_title,
        "usual_since": edition.usual_since and edition.usual_since.isoformat(),
        **{name: getattr(edition, name) for name in _CATEGORY_LISTS},
    }


def weekly_edition(tx: Transaction, row: Row[Any]) -> WeeklyEdition:
    examples = (id_ for term in row.buzzwords["rises"] for id_ in term["examples"])
    return weekly_edition_with(row, get_papers(tx, examples))


def weekly_edition_with(row: Row[Any], papers: dict[str, Paper]) -> WeeklyEdition:
    """Examples that are not among `papers` are left out."""
    stored = row.buzzwords
    return WeeklyEdition(
        row.feed,
        row.day,
        row.papers_read,
        tuple(_buzzword(term, papers) for term in stored["rises"]),
        stored["imagined_title"],
        usual_since=_day(stored.get("usual_since")),
        **{name: tuple(stored.get(name, ())) for name in _CATEGORY_LISTS},
    )


def _buzzword_json(buzzword: Buzzword) -> dict[str, Any]:
    return {field.name: getattr(buzzword, field.name) for field in fields(buzzword)} | {
        "examples": [paper.id for paper in buzzword.examples],
        "last_listed": buzzword.last_listed and buzzword.last_listed.isoformat(),
    }


def _buzzword(stored: dict[str, Any], papers: dict[str, Paper]) -> Buzzword:
    parsed: dict[str, Any] = {
        "curve": tuple(stored["curve"]),
        "examples": tuple(papers[id_] for id_ in stored["examples"] if id_ in papers),
        "state": TermState(stored.get("state", TermState.NEW)),
        "counted_in": CountedIn(stored.get("counted_in", CountedIn.TITLES)),
        "last_listed": _day(stored.get("last_listed")),
        "companions": tuple(stored.get("companions", ())),
    }
    return Buzzword(**(stored | parsed))


def _day(text: str | None) -> date | None:
    return date.fromisoformat(text) if text else None
