"""Running what is due. It keeps no plan of its own: every pass asks the database afresh."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from brundage.context import Context
from brundage.errors import BrundageError, Interrupted
from brundage.service import timetable
from brundage.service.notify import send_heartbeat
from brundage.service.presence import note_service_alive
from brundage.service.retries import Retries
from brundage.service.scheduled import DONE, reason_to_skip
from brundage.service.timetable import Job, Outcome
from brundage.store.overview import contents_stamp

log = logging.getLogger(__name__)

Perform = Callable[[Context, Job], Outcome]

_REST_AFTER_FAILURE = timedelta(minutes=1)
# Long enough for the other lane to find that it has nothing to do.
_GLANCE_SECONDS = 0.3


class Worker:
    """`run_jobs` and `run_outbox` may run at once, here and in other workers."""

    def __init__(self, context: Context, perform: Perform) -> None:
        self._context = context
        self._perform = perform
        self._resting_until: dict[Job, datetime] = {}
        self._retries = Retries(context)
        self._site_made_from: object = None
        # Retraining takes all the memory that a small server has, so no retry runs beside it.
        self._spare_memory = threading.Lock()

    @property
    def site_is_ready(self) -> bool:
        return self._site_made_from is not None

    def run_jobs(self) -> None:
        """One at a time, so that no two share the memory."""
        for job in (Job.SITE, Job.DAILY, Job.WEEKLY, Job.SITE, Job.SYNC, Job.RETRAIN):
            if self._may_start(job):
                with self._contained(job):
                    if job is Job.SITE:
                        self._refresh_site()
                    elif job is Job.RETRAIN:
                        self._with_spare_memory(lambda: self._run_if_due(Job.RETRAIN))
                    else:
                        self._run_if_due(job)

    def run_outbox(self) -> None:
        if self._may_start(Job.DELIVER):
            with self._contained(Job.DELIVER):
                self._with_spare_memory(self._retry_if_due)

    def _with_spare_memory(self, work: Callable[[], None]) -> None:
        if self._spare_memory.acquire(timeout=_GLANCE_SECONDS):
            try:
                work()
            finally:
                self._spare_memory.release()

    def _retry_if_due(self) -> None:
        if self._retries.take_turn():
            self._run(Job.DELIVER)

    def _run_if_due(self, job: Job) -> None:
        context = self._context
        if not timetable.is_due(context, job):
            return
        with context.db.exclusive("scheduled jobs") as mine:
            # Another worker may have done it between the first look and the lock.
            if not (mine and timetable.is_due(context, job)):
                return
            if skipped := reason_to_skip(context, job):
                timetable.record(context, job, skipped)
                return
            log.info("Starting the %s job.", job, extra={"job": job})
            self._run(job)

    def _refresh_site(self) -> None:
        """Each worker serves its own copy, so this is the one job that all of them do."""
        with self._context.db.read() as tx:
            sources = contents_stamp(tx), self._context.clock.now().date()
        if sources != self._site_made_from and self._run(Job.SITE).succeeded:
            self._site_made_from = sources

    def _run(self, job: Job) -> Outcome:
        # Writing first shows that the outcome can be kept. On a full disk the job would else stay
        # due, and be run without end.
        note_service_alive(self._context)
        outcome = self._perform(self._context, job)
        timetable.record(self._context, job, outcome)
        fields = {"job": job, "outcome": outcome.name}
        if not outcome.succeeded:
            log.error("The %s job failed: %s", job, outcome.detail, extra=fields)
            if job not in timetable.TIMED_JOBS:
                self._rest(job)
        elif job in timetable.TIMED_JOBS:
            log.info("The %s job is done.", job, extra=fields)
        heartbeat_url = self._context.settings.alerts.heartbeat_url
        # A good run has polled and posted, or has posted what such a run had to leave.
        if heartbeat_url and outcome == DONE and job in (Job.DAILY, Job.DELIVER):
            send_heartbeat(heartbeat_url)
        return outcome

    def _may_start(self, job: Job) -> bool:
        clock = self._context.clock
        now = clock.now()
        return not clock.stopping.is_set() and self._resting_until.get(job, now) <= now

    def _rest(self, job: Job) -> None:
        self._resting_until[job] = self._context.clock.now() + _REST_AFTER_FAILURE

    @contextmanager
    def _contained(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Interrupted:
            log.info("The %s job was stopped. It stays due.", job, extra={"job": job})
        except Exception as error:
            is_bug = not isinstance(error, BrundageError | OSError)
            log.error("Cannot run the %s job: %s", job, error, exc_info=is_bug, extra={"job": job})
            self._rest(job)
