"""Checking everything that a run will need."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from brundage.clock import Clock
from brundage.config.channels import XSettings
from brundage.config.curators import CuratorSettings
from brundage.config.settings import Settings
from brundage.context import Context, open_context
from brundage.editions.judge import Judges
from brundage.errors import BrundageError, StoreError
from brundage.logs import redact
from brundage.models.first_model import awaits_first_model
from brundage.papers.poll import check_arxiv
from brundage.posting.accounts import MonthlyBudget, open_channel, x_apps
from brundage.posting.forecast import monthly_bill
from brundage.posting.renames import configured_accounts
from brundage.store.channels import channel_state
from brundage.store.papers import count_papers
from brundage.text.cleaning import counted, one_line


class Grade(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Check:
    grade: Grade
    subject: str
    finding: str


def examine(settings: Settings, clock: Clock) -> Iterator[Check]:
    """One failure does not stop the rest, unless it is the database's."""
    feeds = counted(len(settings.feeds), "feed")
    channels = counted(len(settings.used_channels), "channel")
    yield Check(Grade.OK, "config", f"{feeds}, posting to {channels}")
    with ExitStack() as stack:
        try:
            context = stack.enter_context(open_context(settings, clock))
        except StoreError as error:
            yield Check(Grade.FAILED, "database", str(error))
            return
        yield _try("database", partial(_database, context))
        yield _try("arXiv", partial(check_arxiv, context))
        judges = Judges(context)
        for feed in settings.feeds:
            yield _try(f"feed {feed}", partial(_model, context, judges, feed))
        for name, curator in settings.curators.items():
            if curator.follows_zotero:
                yield _try(f"curator {name}", partial(_zotero, curator, clock))
        for name in dict.fromkeys([*settings.used_channels, *settings.channels]):
            yield from _channel_checks(context, name)


def _try(subject: str, check: Callable[[], str]) -> Check:
    try:
        return Check(Grade.OK, subject, redact(one_line(check())))
    except BrundageError as error:
        return Check(Grade.FAILED, subject, redact(str(error)))


def _database(context: Context) -> str:
    with context.db.write() as tx:
        return f"{context.db.name} holds {counted(count_papers(tx), 'paper')}"


def _model(context: Context, judges: Judges, feed: str) -> str:
    if awaits_first_model(context, model := context.settings.feeds[feed].model):
        return f"the {model} model will be trained by the first run"
    return f"the {judges.of(feed).model} model loads"


def _zotero(curator: CuratorSettings, clock: Clock) -> str:
    from brundage.picks.accounts.zotero import ZoteroLibrary

    return ZoteroLibrary(curator, clock).check()


def _channel_checks(context: Context, name: str) -> Iterator[Check]:
    subject = f"channel {name}"
    with closing(open_channel(context, name)) as channel:
        credentials = _try(subject, channel.check)
    yield credentials
    with context.db.read() as tx:
        trouble = channel_state(tx, configured_accounts(tx, context.settings)[name].key).trouble
    if trouble and credentials.grade is Grade.OK:
        yield Check(Grade.WARNING, subject, f"its last run stopped: {trouble}")
    if name not in context.settings.used_channels:
        remedy = f'add channels = ["{name}"] under [feeds.{next(iter(context.settings.feeds))}]'
        yield Check(Grade.WARNING, subject, f"no feed posts to it; {remedy}")
    if isinstance(settings := context.settings.all_channels[name], XSettings):
        yield _bill(context, name, settings)


def _bill(context: Context, name: str, settings: XSettings) -> Check:
    apps, cap = x_apps(context.settings), settings.monthly_cap
    bill = sum(monthly_bill(context.settings, each) for each in apps if apps[each] == apps[name])
    finding = (
        f"full threads will cost about ${bill:.2f} a month, against a cap of ${cap:.2f}; "
        f"${MonthlyBudget(context, name, cap).spent():.2f} is spent this month"
    )
    if bill <= cap:
        return Check(Grade.OK, f"channel {name}", finding)
    remedy = "raise monthly_cap, lower max_papers" + (", or unset links" if settings.links else "")
    return Check(Grade.WARNING, f"channel {name}", f"{finding}. Posting will stop early: {remedy}")
