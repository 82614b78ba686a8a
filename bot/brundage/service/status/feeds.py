"""The feeds' part of the status: last editions, models, hit rates and curators."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from brundage.context import Context
from brundage.domain import DailyEdition
from brundage.errors import InputError
from brundage.models.due import run_name
from brundage.models.hit_rate import hit_rate_history
from brundage.models.registry import load_card
from brundage.picks.following import followed_curators
from brundage.scoring.hit_rate import Tally
from brundage.service.presence import presence
from brundage.service.status.report import Condition, FeedFacts, Finding, HitRate
from brundage.service.status.sinking import RECENT_EDITIONS, sunk_from
from brundage.service.timetable import Job, plan
from brundage.store.editions import find_editions
from brundage.store.hit_rate import last_picked
from brundage.store.state import runs
from brundage.text.cleaning import counted

FeedStatus = tuple[list[FeedFacts], list[Finding]]


def feed_status(context: Context) -> FeedStatus:
    facts, findings = [], list(_silent_curators(context))
    for name in context.settings.feeds:
        record = hit_rate_history(context, name)
        judged = [tally for _, tally in record.judged] if record else []
        facts.append(_facts(context, name, sum(judged[-RECENT_EDITIONS:], Tally())))
        found = (*_sinking(context, name, judged), *_awaiting_approval(context, name))
        findings += (replace(finding, about=f"feed {name}") for finding in found)
    return facts, findings


def _facts(context: Context, name: str, recent: Tally) -> FeedFacts:
    feed = context.settings.feeds[name]
    model = None if feed.topic else feed.model
    with context.db.read() as tx:
        retraining = runs(tx).get(run_name(model)) if model else None
        daily = [stored.edition for stored in find_editions(tx, feed=name, kind="daily", limit=1)]
        weekly = [stored.edition for stored in find_editions(tx, feed=name, kind="weekly", limit=1)]
    trained_at = _trained_at(context, model) if model else None
    return FeedFacts(
        name,
        last_edition=daily[0].day if daily else None,
        papers_chosen=sum(len(each.chosen) for each in daily if isinstance(each, DailyEdition)),
        last_buzzwords=weekly[0].day if weekly else None,
        model=model,
        model_trained_at=trained_at,
        model_age_days=max((context.clock.now() - trained_at).days, 0) if trained_at else None,
        hit_rate=HitRate(recent.hit_rate, recent.picks, recent.chance) if recent.picks else None,
        last_retraining=f"{retraining.at:%Y-%m-%d}: {retraining.detail}" if retraining else None,
    )


def _trained_at(context: Context, model: str) -> datetime | None:
    with suppress(InputError):  # It has yet to be trained.
        return load_card(context, model).trained_at
    return None


def _sinking(context: Context, name: str, judged: list[Tally]) -> Iterator[Finding]:
    if earlier := sunk_from(judged, context.settings.alerts.hit_rate_drop):
        recent = sum(judged[-RECENT_EDITIONS:], Tally())
        message = (
            f"The hit rate of feed {name} has sunk from {earlier.hit_rate:.0%} to "
            f"{recent.hit_rate:.0%} over its last {recent.picks} judged picks. "
            "Check that the curator's picks still arrive, and try `brundage train`."
        )
        yield Finding(Condition.HIT_RATE_SINKING, f"the hit rate of {name}", message)


def _silent_curators(context: Context) -> Iterator[Finding]:
    """A service that was down has yet to listen, so silence counts only up to its last sync."""
    sync = plan(context, Job.SYNC).last
    with context.db.read() as tx:
        service = presence(tx)
        # Nothing is wrong when a reader adds no paper to their own library for a month.
        followed = followed_curators(context.settings).items()
        latest = {name: last_picked(tx, name) for name, one in followed if not one.follows_zotero}
    if service and not sync:
        return
    heard_until = (sync.at if sync else context.clock.now()).date()
    followed_since = service.up_since.date() if service else heard_until
    for name, picked_on in latest.items():
        since = picked_on or followed_since
        if (heard_until - since).days > context.settings.alerts.silent_curator_days:
            message = (
                f"Curator {name} has been silent since {since}, so its model learns nothing new. "
                "Check `brundage picks sync`, or follow someone else."
            )
            subject = f"curator {name}"
            yield Finding(Condition.CURATOR_SILENT, subject, message, about=subject)


def _awaiting_approval(context: Context, name: str) -> Iterator[Finding]:
    with context.db.read() as tx:
        waiting = find_editions(tx, feed=name, awaiting_approval=True)
    if waiting:
        message = (
            f"Feed {name} has {counted(len(waiting), 'edition')} awaiting approval. "
            "See `brundage outbox list`."
        )
        yield Finding(Condition.AWAITING_APPROVAL, f"feed {name}", message)
