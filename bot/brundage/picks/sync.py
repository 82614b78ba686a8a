"""Fetching the new picks of living curators."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from brundage.config.curators import CuratorSettings
from brundage.context import Context
from brundage.errors import InputError
from brundage.picks.accounts.base import RateLimited, SyncError
from brundage.picks.background import gather_background
from brundage.picks.following import Followed, followed_accounts, followed_curators
from brundage.store.picks import curators, save_latest_votes, save_picks
from brundage.store.state import recall, remember


@dataclass
class SyncReport:
    """`problems` has a line for each account that could not be read to its end."""

    added: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


def sync_picks(context: Context, curator: str | None = None) -> SyncReport:
    """Read each followed account, then look up picks with no stored paper, whoever made them."""
    followed = followed_curators(context.settings)
    with context.db.read() as tx:
        known = list(dict.fromkeys([*followed, *curators(tx)]))
    if curator is not None and curator not in known:
        raise InputError(f"{curator} follows nobody. Add [curators.{curator}] to the config.")
    names = known if curator is None else [curator]
    report = SyncReport()
    # Two workers would pay X twice for the same posts.
    with context.db.waiting_for("sync", context.clock.sleep):
        for name in filter(followed.__contains__, names):
            _sync_curator(context, name, followed[name], report)
    for name in names:
        if not gather_background(context, name, only_if_missing=True):
            break
    return report


def _sync_curator(
    context: Context, name: str, curator: CuratorSettings, report: SyncReport
) -> None:
    report.added[name] = 0
    for account in followed_accounts(context, curator):
        try:
            _sync_account(context, name, account, report)
        except SyncError as error:
            report.problems.append(f"{name}, {account.label}: {error}")


def _sync_account(context: Context, name: str, account: Followed, report: SyncReport) -> None:
    """Each page is stored together with its cursor, so a sync resumes after any stop."""
    # Released databases hold their cursors under this key.
    cursor_key, pause_key = f"sync.place.{name}.{account.key}", f"sync.pause.{account.key}"
    with context.db.read() as tx:
        cursor, paused = recall(tx, cursor_key) or {}, recall(tx, pause_key)
    if paused and (until := datetime.fromisoformat(paused)) > context.clock.now():
        raise RateLimited(context.clock.now(), until.timestamp())
    try:
        for page in account.open().pages(cursor):
            picks = [pick.no_later_than(context.clock.now().date()) for pick in page.picks]
            with context.db.write() as tx:
                # What the operator marked "not this" stays so.
                report.added[name] += save_picks(tx, name, picks, may_reverse=False).added
                save_latest_votes(tx, name, page.latest_votes)
                remember(tx, cursor_key, dict(page.cursor))
            context.clock.sleep(0)  # Ends the sync if the process was asked to stop.
    except RateLimited as limit:
        with context.db.write() as tx:
            remember(tx, pause_key, limit.until.isoformat())
        raise
