"""One job's turn: whether it is due, running it, and recording how it went."""

import logging
from collections.abc import Callable

from brundage.context import Context
from brundage.service import timetable
from brundage.service.notify import send_heartbeat
from brundage.service.presence import note_service_alive
from brundage.service.scheduled import DONE, reason_to_skip
from brundage.service.timetable import Job, Outcome

log = logging.getLogger(__name__)

Perform = Callable[[Context, Job], Outcome]
IsDue = Callable[[Context, Job], bool]


def run_if_due(
    context: Context, job: Job, perform: Perform, is_due: IsDue = timetable.is_due
) -> Outcome | None:
    """None if it was not started, or another worker is at it."""
    if not is_due(context, job):
        return None
    with context.db.exclusive("scheduled jobs") as mine:
        # Another worker may have done it between the first look and the lock.
        if not (mine and is_due(context, job)):
            return None
        if skipped := reason_to_skip(context, job):
            timetable.record(context, job, skipped)
            return None
        log.info("Starting the %s job.", job, extra={"job": job})
        return run_job(context, job, perform)


def run_job(context: Context, job: Job, perform: Perform) -> Outcome:
    # Writing first shows that the outcome can be kept. On a full disk the job would else stay
    # due, and be run without end.
    note_service_alive(context)
    outcome = perform(context, job)
    timetable.record(context, job, outcome)
    fields = {"job": job, "outcome": outcome.name}
    if not outcome.succeeded:
        log.error("The %s job failed: %s", job, outcome.detail, extra=fields)
    elif job in timetable.TIMED_JOBS:
        log.info("The %s job is done.", job, extra=fields)
    heartbeat_url = context.settings.alerts.heartbeat_url
    # A good run has polled and posted, or has posted what such a run had to leave.
    if heartbeat_url and outcome == DONE and job in (Job.DAILY, Job.DELIVER):
        send_heartbeat(heartbeat_url)
    return outcome
