"""Training a reader's own model again when it has new thumbs."""

import logging

from brundage.context import Context
from brundage.errors import InputError
from brundage.picks.thumbs import new_thumbs_key
from brundage.store.models import versions
from brundage.store.state import forget, recall, remember

log = logging.getLogger(__name__)

# A training that keeps running out of memory must not hold up every edition.
_MOST_TRIES = 3


def learn_from_thumbs(context: Context, name: str) -> None:
    """If that fails, the model in use stays. No trial is held: a day's thumbs are too few."""
    new_key, tries_key = new_thumbs_key(name), f"thumbs.tries.{name}"
    with context.db.read() as tx:
        if not (recall(tx, new_key) or recall(tx, tries_key)):
            return
    with context.db.waiting_for("retrain", context.clock.sleep):
        with context.db.write() as tx:
            tries = recall(tx, tries_key) or 0
            if not (tries or recall(tx, new_key)):  # Another worker was first.
                return
            # Now, so that a thumb given during the training counts as new.
            forget(tx, new_key)
            remember(tx, tries_key, tries + 1)
        try:
            if tries >= _MOST_TRIES:
                raise InputError(f"Training broke off {tries} times. Try `brundage train {name}`.")
            _train_again(context, name)
        except InputError as problem:
            log.warning("%s did not learn from the new thumbs. %s", name, problem)
        with context.db.write() as tx:
            forget(tx, tries_key)


def _train_again(context: Context, name: str) -> None:
    from brundage.models.registry import load_card
    from brundage.models.train import NO_PRIOR, train

    with context.db.read() as tx:
        stored = versions(tx, name)
    if stored and not stored[-1].active:
        raise InputError(f"It was rolled back, and stays so until `brundage train {name}`.")
    card = load_card(context, name)
    model = train(context, name, card.kind, card.prior or NO_PRIOR, fetch=False, bounded=True)
    log.info("%s has learnt from the new thumbs, and is now at version %s.", name, model.version)
