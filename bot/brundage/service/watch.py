"""The service's view of its own health, and the alerts that follow from it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from brundage.context import Context
from brundage.errors import StoreError
from brundage.service.alerts import Ledger, send_alerts, tell_changes
from brundage.service.notify import Recipient
from brundage.service.pause import Pause
from brundage.service.presence import note_service_alive
from brundage.service.status.collect import status_report
from brundage.service.status.feeds import FeedStatus, feed_status
from brundage.service.status.public import public_report
from brundage.service.status.report import Condition, Finding, Report
from brundage.store.overview import contents_stamp
from brundage.store.state import runs

# However many requests come in, the database is asked no more often than this.
_FRESH_FOR = timedelta(seconds=1)
_REST_AFTER_FAILED_ALERT = timedelta(minutes=1)


class Watch:
    def __init__(self, context: Context, to: Sequence[Recipient]) -> None:
        self._context, self._to = context, to
        self._alerts_pause = Pause(context.clock.now())
        self._lock = threading.Lock()
        self._report: Report | None = None
        self._feeds: tuple[object, FeedStatus] | None = None
        self._database_error: Exception | None = None
        # Who was told that the database fails cannot be kept in the database.
        self._database_alert: Ledger = {}
        # Before the first request, which would else find the missed jobs overdue.
        with suppress(StoreError):
            note_service_alive(context)

    def report(self) -> Report:
        with self._lock:
            now = self._context.clock.now()
            if self._report is None or abs(now - self._report.time) >= _FRESH_FOR:
                self._report = self._report_for_the_port()
            return self._report

    def keep(self) -> None:
        """Note that the service lives, and tell the operator what has changed."""
        context, now = self._context, self._context.clock.now()
        may_alert, reached_all = not self._alerts_pause.holds_at(now), True
        try:
            note_service_alive(context)
            if may_alert:
                reached_all = send_alerts(context, lambda: self._status().troubles, self._to)
            self._database_error = None
        except (StoreError, OSError) as error:
            self._database_error = error
        if may_alert:
            troubles = [_unusable(str(self._database_error))] if self._database_error else []
            self._database_alert, told = tell_changes(self._database_alert, troubles, self._to)
            if not (reached_all and told):
                self._alerts_pause = Pause(now, _REST_AFTER_FAILED_ALERT)

    def _report_for_the_port(self) -> Report:
        if not self._database_error:  # On a full disk, reading alone would find nothing wrong.
            with suppress(StoreError):
                report, settings = self._status(), self._context.settings
                return report if settings.service.show_private else public_report(report, settings)
        # The cause names the database's host and user, which is not for whoever can reach the port.
        finding = _unusable("The database cannot be used. The log says why.")
        return Report(self._context.clock.now(), [finding])

    def _status(self) -> Report:
        return status_report(self._context, self._feed_status())

    def _feed_status(self) -> FeedStatus:
        """A year of editions is too much to read at every tick."""
        with self._context.db.read() as tx:
            stamp = contents_stamp(tx), runs(tx), self._context.clock.now().date()
        if self._feeds is None or self._feeds[0] != stamp:
            self._feeds = stamp, feed_status(self._context)
        return self._feeds[1]


def _unusable(message: str) -> Finding:
    return Finding(Condition.DATABASE_UNUSABLE, "the database", message)
