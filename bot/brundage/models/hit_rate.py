"""A feed's hit rate: the share of its picks that its curator went on to choose."""

from collections import Counter
from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import NamedTuple

from brundage.context import Context
from brundage.models.unseen import seen_until
from brundage.scoring.card import Card
from brundage.scoring.coverage import covered_days
from brundage.scoring.hit_rate import HitRateHistory, Tally
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_card
from brundage.store.database import Transaction
from brundage.store.hit_rate import Proposal, last_picked, liked_since, proposals
from brundage.store.models import versions
from brundage.store.papers import papers_per_day

# Picks from before the first edition show the curator's usual pace and delay.
_LEAD_IN = timedelta(days=60)
_LONGEST_CATCH_UP = timedelta(days=14)


class _Training(NamedTuple):
    at: datetime
    last_day: date


def hit_rate_history(context: Context, feed: str, since: date = date.min) -> HitRateHistory | None:
    """Over the feed's editions since that day. A topic feed has no curator, so it has none."""
    settings = context.settings.feeds[feed]
    if settings.topic:
        return None
    curator, today = settings.model, context.clock.now().date()
    with context.db.read() as tx:
        latest_pick = last_picked(tx, curator)
        proposed = proposals(tx, feed, curator, since)
        if not proposed:
            return HitRateHistory(curator, latest_pick, (), Tally(), 0)
        start = max(proposed[0].first_day, date.min + _LEAD_IN) - _LEAD_IN
        liked = liked_since(tx, curator, start)
        listed = papers_per_day(tx, start)
        cards = _cards(tx, curator)

    training = {
        version: _Training(card.trained_at, seen_until(context, curator, card))
        for version, card in cards.items()
    }
    judged_days = _judged_days(liked.values(), listed, today)
    liked_per_day = Counter(day for day, _ in liked.values())
    judged, seen, left_out = [], Tally(), 0
    for edition in proposed:
        days = {day for day in _days_of(edition) if day in listed}
        if not (days and days <= judged_days):
            left_out += 1
            continue
        picks, hits = len(edition.paper_ids), len(liked.keys() & edition.paper_ids)
        chance = sum(liked_per_day[day] for day in days) / max(edition.papers_read, 1)
        tally = Tally(1, picks, hits, picks * min(chance, 1))
        if _was_trained_on(edition, training.get(edition.model_version)):
            seen += tally
        else:
            judged.append((edition.day, tally))
    return HitRateHistory(curator, latest_pick, tuple(judged), seen, left_out)


def _judged_days(
    picked: Collection[tuple[date, date | None]], listed: dict[date, int], today: date
) -> set[date]:
    """Nobody has finished with today, nor judged what came after their last sign of life."""
    last_active = max((on or day for day, on in picked), default=date.min)
    return {
        day for day in covered_days(picked, listed, today) if day < today and day <= last_active
    }


def _days_of(edition: Proposal) -> list[date]:
    length = (edition.day - edition.first_day).days + 1
    return [edition.first_day + timedelta(offset) for offset in range(length)]


def _was_trained_on(edition: Proposal, training: _Training | None) -> bool:
    if training and training.at <= edition.made_at:
        return edition.first_day <= training.last_day
    # That version is gone, or an upgrade replaced it. Only an edition made in time is above doubt.
    return edition.made_at.date() - edition.day > _LONGEST_CATCH_UP


def _cards(tx: Transaction, model: str) -> dict[int | None, Card]:
    """By version, where None is the shipped model."""
    cards: dict[int | None, Card] = {None: shipped_card(model)} if model in SHIPPED_NAMES else {}
    cards.update((one.version, Card.model_validate(one.card)) for one in versions(tx, model))
    return cards
