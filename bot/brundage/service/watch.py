"""The service's view of its own health, and the alerts that follow from it."""

import logging
import threading
from collections.abc import Sequence
from datetime import timedelta

from brundage.channels.alerts import Recipient
from brundage.errors import StoreError
from brundage.jobs.alerts import Ledger, send_alerts, tell_changes
from brundage.jobs.context import Context
from brundage.jobs.report import Condition, Finding, Report
from brundage.jobs.status import status_report
from brundage.jobs.status_feeds import FeedStatus, feed_status
from brundage.jobs.timetable import note_service_alive
from brundage.store.overview import contents_stamp
from brundage.store.state import runs

log = logging.getLogger(__name__)

# However many requests come in, the database is asked no more often than this.
_FRESH_FOR = timedelta(seconds=1)
_REST_AFTER_FAILED_ALERT = timedelta(minutes=1)


class Watch:
    def __init__(self, context: Context, to: Sequence[Recipient]) -> None:
        self._context, self._to = context, to
        self._started_at = self._next_alerts_at = context.clock.now()
        self._lock = threading.Lock()
        self._report: Report | None = None
        self._feeds: tuple[object, FeedStatus] | None = None
        self._cannot_write = False
        # Who was told that the database fails cannot be kept in the database.
        self._database_alert: Ledger = {}

    def report(self) -> Report:
        with self._lock:
            now = self._context.clock.now()
            if self._report is None or abs(now - self._report.time) >= _FRESH_FOR:
                self._report = self._read()
            return self._report

    def keep(self) -> None:
        """Note that the service lives, and tell the operator what has changed."""
        try:
            note_service_alive(self._context)
            self._cannot_write = False
            self._alert(status_report(self._context, self._started_at, self._feed_status()))
        except (StoreError, OSError) as error:
            self._cannot_write = True
            self._alert(self._unusable(str(error)))

    def _alert(self, report: Report) -> None:
        if report.time < self._next_alerts_at:
            return
        if report.condition is Condition.DATABASE_UNUSABLE:
            of_database, reached_all = report.troubles, True
        else:
            of_database, reached_all = [], send_alerts(self._context, report.troubles, self._to)
        self._database_alert, told = tell_changes(self._database_alert, of_database, self._to)
        if not (reached_all and told):
            self._next_alerts_at = report.time + _REST_AFTER_FAILED_ALERT

    def _read(self) -> Report:
        try:
            if not self._cannot_write:
                return status_report(self._context, self._started_at, self._feed_status())
        except StoreError:
            pass
        # The cause names the database's host and user, which is not for whoever can reach the port.
        return self._unusable("The database cannot be used. The log says why.")

    def _feed_status(self) -> FeedStatus:
        """A year of editions is too much to read at every tick."""
        with self._context.db.read() as tx:
            stamp = contents_stamp(tx), runs(tx), self._context.clock.now().date()
        if self._feeds is None or self._feeds[0] != stamp:
            self._feeds = stamp, feed_status(self._context)
        return self._feeds[1]

    def _unusable(self, message: str) -> Report:
        finding = Finding(Condition.DATABASE_UNUSABLE, "the database", message)
        return Report(self._context.clock.now(), [finding])
