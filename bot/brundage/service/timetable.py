"""When each job is next due, worked out from the settings and the record of its last run."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from brundage.config.cron import Cron, cron
from brundage.context import Context
from brundage.papers.arxiv.schedule import latest_listing_day
from brundage.papers.due import PAUSED_UNTIL, has_due_papers
from brundage.store.arrivals import latest_listing
from brundage.store.state import Run, recall, record_run, remember, runs


class Job(StrEnum):
    DAILY = "daily"
    WEEKLY = "weekly"
    SYNC = "sync"
    RETRAIN = "retrain"
    DELIVER = "deliver"
    SITE = "site"


# Each has a crontab line of its name in the settings. The others run when there is work.
TIMED_JOBS = (Job.DAILY, Job.WEEKLY, Job.SYNC, Job.RETRAIN)

_PROMPT_TRIES = 3
_LONGEST_WAIT = 12  # Times `look_again_minutes`.
_LONGEST_PAUSE = timedelta(days=1)
_CLOCK_SKEW = timedelta(hours=1)


@dataclass(frozen=True)
class Outcome:
    name: str
    detail: str = ""
    succeeded: bool = False


@dataclass(frozen=True)
class Plan:
    """`next_at` is in the past while the job is due, and None if it has never been run."""

    job: Job
    last: Run | None
    next_at: datetime | None


def plan(context: Context, job: Job) -> Plan:
    now = context.clock.now()
    with context.db.read() as tx:
        last = runs(tx).get(_run_name(job))
        paused_until = recall(tx, PAUSED_UNTIL) if job is Job.DAILY else None
    # A run recorded by a clock that was far ahead must not hold everything up until then.
    if last is None or last.at > now + _CLOCK_SKEW or job not in TIMED_JOBS:
        return Plan(job, last, None)
    next_at = times_of(context, job).after(last.at)
    if not last.succeeded or _left_unfinished(context, job, last):
        next_at = min(next_at, last.at + _wait_before_looking_again(context, job))
    if paused_until:
        asked = min(paused_until, (last.at + _LONGEST_PAUSE).timestamp())
        next_at = max(next_at, datetime.fromtimestamp(asked, UTC))
    return Plan(job, last, next_at)


def is_due(context: Context, job: Job) -> bool:
    next_at = plan(context, job).next_at
    return next_at is None or next_at <= context.clock.now()


def record(context: Context, job: Job, outcome: Outcome) -> None:
    now = context.clock.now()
    with context.db.write() as tx:
        if job in TIMED_JOBS:
            last = runs(tx).get(_run_name(job))
            is_retry = last is not None and now < times_of(context, job).after(last.at)
            earlier = recall(tx, _tries_key(job)) if is_retry else None
            remember(tx, _tries_key(job), (earlier or 0) + 1)
        record_run(
            tx, _run_name(job), now, outcome.name, outcome.detail, succeeded=outcome.succeeded
        )


def times_of(context: Context, job: Job) -> Cron:
    service = context.settings.service
    return cron(getattr(service, job), service.timezone)


def _wait_before_looking_again(context: Context, job: Job) -> timedelta:
    with context.db.read() as tx:
        tries: int = recall(tx, _tries_key(job)) or 1
    patience = min(max(tries - _PROMPT_TRIES + 1, 1), _LONGEST_WAIT)
    return patience * timedelta(minutes=context.settings.service.look_again_minutes)


def _left_unfinished(context: Context, job: Job, last: Run) -> bool:
    """Whether the listing that the run was meant for has yet to appear, or to be posted."""
    if job is not Job.DAILY:
        return False
    wanted = latest_listing_day(times_of(context, job).latest(last.at))
    with context.db.read() as tx:
        found = latest_listing(tx)
    # Once a later listing is out, a look would post that one before the operator's hour.
    if latest_listing_day(context.clock.now()) > wanted:
        return found is not None and found <= wanted and has_due_papers(context)
    return found is None or found < wanted or has_due_papers(context)


def _run_name(job: Job) -> str:
    return f"scheduled {job}"


def _tries_key(job: Job) -> str:
    return f"service.tries.{job}"
