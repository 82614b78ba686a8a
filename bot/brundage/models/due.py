"""Whose turn it is to be retrained. The idle service asks, so this imports no NumPy."""

import zlib
from collections.abc import Sequence
from datetime import datetime

from brundage.context import Context
from brundage.errors import InputError
from brundage.models.registry import load_card
from brundage.scoring.card import Card
from brundage.store.picks import curators
from brundage.store.retraining import DatedPick, dated_picks
from brundage.store.state import recall, runs


def run_name(model: str) -> str:
    """The name of this model's last turn in `last_runs`, and of its picks' digest in `state`."""
    return f"retrain {model}"


def retrain_is_due(context: Context) -> bool:
    return context.settings.retraining.enabled and any(
        has_turn(context, name) for name in living_models(context)
    )


def living_models(context: Context) -> list[str]:
    """The models that feeds use, and whose curators have picks here."""
    used = (feed.model for feed in context.settings.feeds.values() if not feed.topic)
    with context.db.read() as tx:
        known = curators(tx)
    return [name for name in dict.fromkeys(used) if name in known]


def has_turn(context: Context, name: str) -> bool:
    """Whether the week is up, and there are picks that neither the model nor its last turn saw."""
    try:
        card = load_card(context, name)
    except InputError:
        return False  # It has yet to be trained, which `daily` says.
    with context.db.read() as tx:
        last = runs(tx).get(run_name(name))
        last_turn = last.succeeded_at if last else None
        if _is_recent(context, card.trained_at) or _is_recent(context, last_turn):
            return False
        picks = dated_picks(tx, name)
        tried = recall(tx, run_name(name))
    return digest(picks) != tried and any(is_new_to(card, pick) for pick in picks)


def is_new_to(card: Card, pick: DatedPick) -> bool:
    return pick.day > card.last_day or (pick.picked_on or pick.day) > card.trained_at.date()


def digest(picks: Sequence[DatedPick]) -> int:
    return zlib.crc32(" ".join(f"{pick.paper_id}{pick.liked:d}" for pick in picks).encode())


def _is_recent(context: Context, moment: datetime | None) -> bool:
    """By dates, so that a turn which ended at 03:02 does not miss next week's 03:00."""
    if moment is None:
        return False
    return (
        0
        <= (context.clock.now().date() - moment.date()).days
        < (context.settings.retraining.every_days)
    )
