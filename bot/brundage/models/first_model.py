"""Training the model of a curator who has picks, or follows someone, and has none yet."""

import logging

from brundage.context import Context
from brundage.errors import InputError
from brundage.picks.following import followed_curators
from brundage.picks.thumbs import new_thumbs_key
from brundage.scoring.shipped import SHIPPED_NAMES
from brundage.store.models import versions
from brundage.store.picks import curators
from brundage.store.state import forget

log = logging.getLogger(__name__)


def awaits_first_model(context: Context, name: str) -> bool:
    if name in SHIPPED_NAMES or _has_model(context, name):
        return False
    return name in followed_curators(context.settings) or _has_picks(context, name)


def train_first_model(context: Context, name: str, *, fetch: bool) -> None:
    """Without `fetch`, nothing is asked of arXiv or of the accounts that the curator follows."""
    if not awaits_first_model(context, name):
        return
    if fetch and name in followed_curators(context.settings):
        from brundage.picks.sync import sync_picks

        for problem in sync_picks(context, name).problems:
            log.error("%s", problem)
    if not _has_picks(context, name):
        raise InputError(
            f"What {name} follows has given no papers yet, so there is no model. "
            "`brundage picks sync` reads it again."
        )
    from brundage.models.train import train

    with context.db.waiting_for("retrain", context.clock.sleep):
        if _has_model(context, name):  # Another worker was first.
            return
        with context.db.write() as tx:
            forget(tx, new_thumbs_key(name))
        train(context, name, None, None, fetch=fetch, bounded=True)


def _has_model(context: Context, name: str) -> bool:
    with context.db.read() as tx:
        return bool(versions(tx, name))


def _has_picks(context: Context, name: str) -> bool:
    with context.db.read() as tx:
        return name in curators(tx)
