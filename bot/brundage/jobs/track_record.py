"""A feed's track record: the share of its picks that its curator went on to choose."""

from collections import Counter
from datetime import date, timedelta

from brundage.jobs.context import Context
from brundage.scoring.card import Card
from brundage.scoring.coverage import covered_days
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_card
from brundage.scoring.track_record import Tally, TrackRecord
from brundage.store.database import Transaction
from brundage.store.models import versions
from brundage.store.papers import papers_per_day
from brundage.store.track_record import Proposal, last_picked, liked_since, proposals

# Picks from before the first edition show the curator's usual pace and delay.
_LEAD_IN = timedelta(days=60)


def track_record(context: Context, feed: str, since: date = date.min) -> TrackRecord | None:
    """Over the feed's editions since that day. A topic feed has no curator, so it has none."""
    settings = context.settings.feeds[feed]
    if settings.topic:
        return None
    curator, today = settings.model, context.clock.now().date()
    with context.db.read() as tx:
        latest_pick = last_picked(tx, curator)
        proposed = proposals(tx, feed, curator, since)
        if not proposed:
            return TrackRecord(curator, latest_pick, (), Tally(), 0)
        start = max(proposed[0].first_day, date.min + _LEAD_IN) - _LEAD_IN
        liked = liked_since(tx, curator, start)
        listed = papers_per_day(tx, start)
        learnt_until = _learnt_until(tx, curator, {edition.model_version for edition in proposed})

    covered = covered_days(liked.values(), listed, today)
    # Nobody has finished with today, nor judged papers that came after their last sign of life.
    last_active = max((on or day for day, on in liked.values()), default=date.min)
    unjudged = {day for day in listed if day not in covered or day >= today or day > last_active}
    liked_per_day = Counter(day for day, _ in liked.values())
    judged, seen, left_out = [], Tally(), 0
    for edition in proposed:
        days = _days_of(edition)
        if not unjudged.isdisjoint(days) or covered.isdisjoint(days):
            left_out += 1
            continue
        picks, hits = len(edition.paper_ids), len(liked.keys() & edition.paper_ids)
        chance = sum(liked_per_day[day] for day in days) / max(edition.papers_read, 1)
        tally = Tally(1, picks, hits, picks * min(chance, 1))
        if edition.first_day <= learnt_until.get(edition.model_version, date.min):
            seen += tally
        else:
            judged.append((edition.day, tally))
    return TrackRecord(curator, latest_pick, tuple(judged), seen, left_out)


def _days_of(edition: Proposal) -> list[date]:
    length = (edition.day - edition.first_day).days + 1
    return [edition.first_day + timedelta(offset) for offset in range(length)]


def _learnt_until(tx: Transaction, model: str, used: set[int | None]) -> dict[int | None, date]:
    """The last day that each version was trained on. None stands for the shipped model."""
    cards: dict[int | None, Card] = {
        stored.version: Card.model_validate(stored.card) for stored in versions(tx, model)
    }
    if None in used and model in SHIPPED_NAMES:
        cards[None] = shipped_card(model)
    return {version: card.last_day for version, card in cards.items()}
