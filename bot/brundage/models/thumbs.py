"""Training a reader's own model again when it has new thumbs."""

import logging

from brundage.context import Context
from brundage.errors import InputError, Interrupted
from brundage.picks.thumbs import new_thumbs_key
from brundage.store.models import versions
from brundage.store.state import forget, recall, remember

log = logging.getLogger(__name__)


def learn_from_thumbs(context: Context, name: str) -> None:
    """If that fails, the model in use stays. No trial is held: a day's thumbs are too few."""
    key = new_thumbs_key(name)
    with context.db.read() as tx:
        if not recall(tx, key):
            return
    with context.db.waiting_for("retrain", context.clock.sleep):
        with context.db.write() as tx:
            if not recall(tx, key):  # Another worker was first.
                return
            # Before training, so that running out of memory cannot hold up every edition.
            forget(tx, key)
        try:
            _train_again(context, name)
        except InputError as problem:
            log.warning("%s did not learn from the new thumbs. %s", name, problem)
        except (Interrupted, KeyboardInterrupt):
            with context.db.write() as tx:
                remember(tx, key, True)
            raise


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
