"""The jobs as the service runs them. Each imports what it needs, so that asking costs nothing."""

import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

from brundage.config.settings import Settings
from brundage.context import Context
from brundage.errors import ArxivError, BrundageError, InputError, Interrupted
from brundage.models.due import retrain_is_due
from brundage.papers.arxiv.schedule import HARVESTABLE, latest_listing_day
from brundage.picks.following import followed_curators
from brundage.service.timetable import Job, Outcome
from brundage.store.state import runs
from brundage.trends.due import last_complete_week, weekly_is_due

log = logging.getLogger(__name__)

POSTING_JOBS = (Job.DAILY, Job.WEEKLY, Job.DELIVER)
DONE = Outcome("done", succeeded=True)
_NOTHING_DUE = Outcome("nothing-due", succeeded=True)
_POSTS_LEFT = Outcome("posts-left", succeeded=True)
_SHARE_FOR_WAITING = 0.75
_MONDAY_TO_FRIDAY = timedelta(days=4)


def reason_to_skip(context: Context, job: Job) -> Outcome | None:
    """The outcome of a job that is not worth starting."""
    if job is Job.WEEKLY:
        if not weekly_is_due(context):
            return _NOTHING_DUE
        if not _week_was_polled(context):
            return Outcome("waiting", "The week's last papers have yet to be polled.")
    if job is Job.SYNC and not followed_curators(context.settings):
        return _NOTHING_DUE
    if job is Job.RETRAIN and not retrain_is_due(context):
        return _NOTHING_DUE
    return None


def perform(context: Context, job: Job) -> Outcome:
    return outcome_of(lambda: _WORK[job](context))


def outcome_of(work: Callable[[], Outcome]) -> Outcome:
    """Nothing escapes but a request to stop."""
    try:
        return work()
    except Interrupted:
        raise
    except (BrundageError, OSError) as error:
        return Outcome("failed", str(error))
    except Exception as error:
        log.exception("This is a bug in brundage. Please report it with what follows.")
        return Outcome("failed", f"It met a bug ({type(error).__name__}). See the log.")


def site_folder(settings: Settings) -> Path:
    """A cache, written anew if it is lost. Each database has one."""
    if file := settings.database.file:
        return Path(f"{file}-site")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    key = hashlib.sha256(settings.database.url.rpartition("@")[2].encode()).hexdigest()[:12]
    return cache / "brundage" / f"site-{key}"


def _week_was_polled(context: Context) -> bool:
    """Buzzwords are posted once, so they wait for all of their week."""
    with context.db.read() as tx:
        poll = runs(tx).get("poll")
    if not (poll and poll.succeeded_at):
        return False
    friday = last_complete_week(context) + _MONDAY_TO_FRIDAY
    return latest_listing_day(poll.succeeded_at, HARVESTABLE) >= friday


def _daily(context: Context) -> Outcome:
    from brundage.workflows.daily import run_daily

    # A listing that is still growing by then stays due, and the timetable looks again.
    patience = timedelta(minutes=context.settings.service.job_limit_minutes) * _SHARE_FOR_WAITING
    failures = run_daily(context, patience=patience).failures
    if unusable := [failure for failure in failures if isinstance(failure, InputError)]:
        return Outcome("failed", " ".join(map(str, unusable)))
    for failure in failures:
        if isinstance(failure, ArxivError):
            return Outcome(failure.outcome, str(failure))
    return _delivered(failures)


def _weekly(context: Context) -> Outcome:
    from brundage.workflows.weekly import run_weekly

    _, problems = run_weekly(context)
    return _delivered(problems)


def _deliver(context: Context) -> Outcome:
    from brundage.posting.deliver import deliver

    return _delivered(deliver(context).problems)


def _delivered(problems: Sequence[BrundageError]) -> Outcome:
    """A channel's trouble is the outbox's to retry, and no reason to run the job again."""
    for problem in problems:
        log.warning("%s", problem)
    return _POSTS_LEFT if problems else DONE


def _sync(context: Context) -> Outcome:
    from brundage.picks.sync import sync_picks

    report = sync_picks(context)
    for curator, added in report.added.items():
        log.info("New picks of %s: %s.", curator, added)
    return Outcome("failed", " ".join(report.problems)) if report.problems else DONE


def _retrain(context: Context) -> Outcome:
    from brundage.models.retrain import retrain

    retrain(context)
    return DONE


def _site(context: Context) -> Outcome:
    from brundage.site.build import write_site

    log.debug("The site: %s.", write_site(context, site_folder(context.settings)))
    return DONE


_WORK = {
    Job.DAILY: _daily,
    Job.WEEKLY: _weekly,
    Job.SYNC: _sync,
    Job.RETRAIN: _retrain,
    Job.DELIVER: _deliver,
    Job.SITE: _site,
}
