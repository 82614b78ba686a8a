"""Fetching the new picks of living curators."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from brundage.config.curators import CuratorSettings
from brundage.context import Context
from brundage.domain import Reference
from brundage.errors import InputError
from brundage.picks.accounts.base import LONGEST_PAUSE, RateLimited, SyncError
from brundage.picks.background import advise_on_categories, gather_background
from brundage.picks.following import Followed, followed_accounts, followed_curators
from brundage.picks.identify import identify, save_identified, warn_of_strays
from brundage.picks.thumbs import new_thumbs_key
from brundage.picks.wrong_clock import undo_future_dates
from brundage.store.picks import (
    curators,
    picks_of,
    remove_picks,
    save_latest_votes,
    save_picks,
    zotero_picks,
)
from brundage.store.references import (
    reference_key,
    references_of,
    remove_references,
    works_not_on_arxiv,
)
from brundage.store.state import recall, remember


@dataclass
class SyncReport:
    """`works` counts all the entries that teach without being on arXiv. `problems` has a line for
    each account that could not be read to its end."""

    added: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    works: Counter[str] = field(default_factory=Counter)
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
        before = {name: _picked(context, name) for name in names if name in followed}
        for name in before:
            report.problems += read_accounts(context, name, followed[name])
    undo_future_dates(context)
    for name in names:
        if not gather_background(context, name, only_if_missing=True):
            break
    for name, (old_ids, old_works) in before.items():
        ids, works = _picked(context, name)
        report.added[name], report.removed[name] = len(ids - old_ids), len(old_ids - ids)
        report.works[name] = len(works)
        if followed[name].follows_zotero and (ids, works) != (old_ids, old_works):
            # A library changes a paper at a time, too slowly for the weekly trial to notice.
            with context.db.write() as tx:
                remember(tx, new_thumbs_key(name), True)
        if report.added[name] and not followed[name].daily_papers:
            advise_on_categories(context, name)
    return report


def _picked(context: Context, name: str) -> tuple[set[str], set[str]]:
    """The ids of the curator's picks, and of their works that are not on arXiv."""
    with context.db.read() as tx:
        works = works_not_on_arxiv(tx, name, context.clock.now().date())
        return {pick.paper_id for pick in picks_of(tx, name)}, {work.id for work, _ in works}


def read_accounts(context: Context, name: str, curator: CuratorSettings) -> list[str]:
    """Record the new picks, and return a line for each account that failed."""
    problems = []
    for account in followed_accounts(context, curator):
        try:
            _sync_account(context, name, account)
        except SyncError as error:
            problems.append(f"{name}, {account.label}: {error}")
    return problems


def _sync_account(context: Context, name: str, account: Followed) -> None:
    """Each page is stored together with its cursor, so a sync resumes after any stop."""
    # Released databases hold their cursors under this key.
    cursor_key, pause_key = f"sync.place.{name}.{account.key}", f"sync.pause.{account.key}"
    with context.db.read() as tx:
        cursor, paused = recall(tx, cursor_key) or {}, recall(tx, pause_key)
    now = context.clock.now()
    # A longer pause was set by a clock that was ahead.
    if paused and now < (until := datetime.fromisoformat(paused)) <= now + LONGEST_PAUSE:
        raise RateLimited(now, until.timestamp())
    try:
        for page in account.open().pages(cursor):
            picks = [pick.no_later_than(context.clock.now().date()) for pick in page.picks]
            if page.library is not None:
                _mirror_library(context, name, page.library)
            with context.db.write() as tx:
                # What the operator marked "not this" stays so.
                save_picks(tx, name, picks, may_reverse=False)
                save_latest_votes(tx, name, page.latest_votes)
                remember(tx, cursor_key, dict(page.cursor))
            context.clock.sleep(0)  # Ends the sync if the process was asked to stop.
    except RateLimited as limit:
        with context.db.write() as tx:
            remember(tx, pause_key, limit.until.isoformat())
        raise


def _mirror_library(context: Context, name: str, library: list[Reference]) -> None:
    """Add what is new in Zotero, and remove what came from there and has left it."""
    today = context.clock.now().date()
    with context.db.read() as tx:
        found = identify(tx, [entry.no_later_than(today) for entry in library])
    warn_of_strays(found.strays)
    ids, keys = {pick.paper_id for pick in found.picks}, set(map(reference_key, found.to_keep))
    with context.db.write() as tx:
        remove_picks(tx, name, sorted(zotero_picks(tx, name) - ids))
        gone = [s.key for s in references_of(tx, name) if s.from_zotero and s.key not in keys]
        remove_references(tx, name, gone)
        save_identified(tx, name, found, from_zotero=True)
