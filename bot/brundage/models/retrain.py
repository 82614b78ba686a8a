"""Giving each living model its turn at retraining, and recording how that went."""

import logging
from collections.abc import Sequence

from brundage.context import Context
from brundage.errors import BrundageError, InputError
from brundage.models.due import digest, has_turn, living_models, run_name
from brundage.models.registry import load_card
from brundage.models.replace import Ending, Turn, challenge
from brundage.store import models as stored
from brundage.store.retraining import dated_picks
from brundage.store.state import record_run, remember

log = logging.getLogger(__name__)


def retrain(context: Context) -> list[Turn]:
    """Retrain the models that are due. One that fails holds up no other, and is raised last."""
    with context.db.waiting_for("retrain", context.clock.sleep):
        due = [name for name in living_models(context) if has_turn(context, name)]
        turns = [_take_turn(context, name) for name in due]
    for turn in turns:
        log.info("%s", turn, extra={"model": turn.model, "outcome": turn.ending.value})
    raise_failures(turns)
    return turns


def retrain_now(context: Context, name: str | None, *, dry_run: bool = False) -> list[Turn]:
    """Due or not. A model that is named is retrained even after a roll-back."""
    if name:
        load_card(context, name)  # Raises the error that names the models there are.
    with context.db.waiting_for("retrain", context.clock.sleep):
        return [
            _take_turn(context, model, insist=bool(name), dry_run=dry_run)
            for model in ([name] if name else living_models(context))
        ]


def raise_failures(turns: Sequence[Turn]) -> None:
    if failed := [str(turn) for turn in turns if turn.failed]:
        raise BrundageError(" ".join(failed))


def _take_turn(context: Context, name: str, *, insist: bool = False, dry_run: bool = False) -> Turn:
    with context.db.read() as tx:
        picks, versions = dated_picks(tx, name), stored.versions(tx, name)
    if versions and not versions[-1].active and not insist:
        turn = Turn(
            name,
            Ending.HELD,
            f"Retraining is paused, since an older version than {versions[-1].version} is in use. "
            f"To go on, run `brundage retrain {name}` or `brundage train {name}`.",
        )
    else:
        try:
            turn = challenge(context, name, picks, dry_run=dry_run)
        except InputError as problem:
            turn = Turn(name, Ending.FAILED, f"Retraining failed. {problem}")
    if not dry_run:
        succeeded = not turn.failed
        with context.db.write() as tx:
            now = context.clock.now()
            record_run(tx, run_name(name), now, turn.ending.value, turn.detail, succeeded=succeeded)
            if turn.ending in (Ending.REPLACED, Ending.KEPT):
                remember(tx, run_name(name), digest(picks))
    return turn
