"""Running what is due. It keeps no plan of its own: every pass asks the database afresh."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from brundage.context import Context
from brundage.errors import BrundageError, Interrupted
from brundage.service.pause import Pause
from brundage.service.retries import Retries
from brundage.service.timetable import Job, Outcome
from brundage.service.turns import Perform, run_if_due, run_job
from brundage.store.overview import contents_stamp

log = logging.getLogger(__name__)

_REST_AFTER_FAILURE = timedelta(minutes=1)
# Long enough for the other lane to find that it has nothing to do.
_GLANCE_SECONDS = 0.3


class Worker:
    """`run_jobs` and `run_outbox` may run at once, here and in other workers."""

    def __init__(self, context: Context, perform: Perform) -> None:
        self._context = context
        self._perform = perform
        self._rests: dict[Job, Pause] = {}
        self._retries = Retries(context)
        self._site_made_from: object = None
        # Retraining takes all the memory that a small server has, so no retry runs beside it.
        self._spare_memory = threading.Lock()

    @property
    def site_is_ready(self) -> bool:
        return self._site_made_from is not None

    def run_jobs(self) -> None:
        """One at a time, so that no two share the memory."""
        for job in (Job.SITE, Job.SYNC, Job.DAILY, Job.WEEKLY, Job.SITE, Job.RETRAIN):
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
        run_if_due(self._context, job, self._perform)

    def _refresh_site(self) -> None:
        """Each worker serves its own copy, so this is the one job that all of them do."""
        with self._context.db.read() as tx:
            sources = contents_stamp(tx), self._context.clock.now().date()
        if sources != self._site_made_from and self._run(Job.SITE).succeeded:
            self._site_made_from = sources

    def _run(self, job: Job) -> Outcome:
        outcome = run_job(self._context, job, self._perform)
        if not outcome.succeeded:
            self._rest(job)
        return outcome

    def _may_start(self, job: Job) -> bool:
        clock, rest = self._context.clock, self._rests.get(job)
        return not clock.stopping.is_set() and not (rest and rest.holds_at(clock.now()))

    def _rest(self, job: Job) -> None:
        self._rests[job] = Pause(self._context.clock.now(), _REST_AFTER_FAILURE)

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
