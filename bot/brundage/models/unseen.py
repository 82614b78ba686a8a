"""Which days a model has never seen, and whose picks it should be held to there."""

from datetime import date

from brundage.context import Context
from brundage.errors import InputError
from brundage.models.registry import load_card
from brundage.scoring.card import Card
from brundage.store.picks import curators

# Fewer picks than this measure nothing.
FEWEST_UNSEEN_PICKS = 5


def seen_until(context: Context, name: str, card: Card) -> date:
    """The last day that the model learnt from, by itself or through its prior."""
    if card.prior in (None, name):
        return card.last_day
    try:
        prior_until = load_card(context, str(card.prior)).last_day
    except InputError:
        prior_until = date.max
    # The prior may have been trained again since.
    return max(card.last_day, min(prior_until, card.trained_at.date()))


def curator_of(context: Context, name: str, card: Card) -> str | None:
    """None if no picks are stored. A model that was imported may have another name here."""
    with context.db.read() as tx:
        known = curators(tx)
    return next((curator for curator in (name, card.curator) if curator in known), None)
