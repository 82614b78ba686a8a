"""Undoing what a clock that was ahead did to the dates of picks."""

from datetime import timedelta

from brundage.context import Context
from brundage.store.arrivals import latest_listing
from brundage.store.picks import cap_dates


def undo_future_dates(context: Context) -> None:
    today = context.clock.now().date()
    with context.db.write() as tx:
        # If arXiv has listed a later day, it is the present clock that is wrong.
        if (latest_listing(tx) or today) <= today + timedelta(days=1):
            cap_dates(tx, today)
