"""`serve --once`: whatever is due, in this process, for cron and its like to call."""

from dataclasses import dataclass

from brundage.context import Context
from brundage.posting.due import posts_are_due
from brundage.service import timetable
from brundage.service.alerts import send_alerts
from brundage.service.notify import recipients
from brundage.service.presence import note_service_alive
from brundage.service.scheduled import POSTING_JOBS, perform
from brundage.service.status.collect import status_report
from brundage.service.status.report import Condition, Finding, Report
from brundage.service.timetable import Job, Outcome
from brundage.service.turns import IsDue, run_if_due, run_job

# Learning comes first, so that the edition has the benefit of it.
_ORDER = (Job.SYNC, Job.RETRAIN, Job.DAILY, Job.WEEKLY)
# These call for an alert, but no work has failed.
_ADVICE = (Condition.CURATOR_SILENT, Condition.HIT_RATE_SINKING)


@dataclass(frozen=True)
class SingleRun:
    """`report` also tells of earlier failures that this run was too soon to try again."""

    outcomes: dict[Job, Outcome]
    report: Report

    @property
    def succeeded(self) -> bool:
        all_done = all(outcome.succeeded for outcome in self.outcomes.values())
        return all_done and not unfinished_work(self.report)


def unfinished_work(report: Report) -> list[Finding]:
    return [
        finding
        for finding in report.findings
        if finding.condition is Condition.CHANNEL_RETRYING
        or (finding.condition.is_trouble and finding.condition not in _ADVICE)
    ]


def run_once(context: Context, is_due: IsDue = timetable.is_due) -> SingleRun:
    to = recipients(context.settings.alerts.urls)
    outcomes = {}
    for job in _ORDER:
        if outcome := run_if_due(context, job, perform, is_due):
            outcomes[job] = outcome
    has_delivered = any(outcomes[job].succeeded for job in POSTING_JOBS if job in outcomes)
    if not has_delivered and posts_are_due(context):
        outcomes[Job.DELIVER] = run_job(context, Job.DELIVER, perform)
    note_service_alive(context, runs_once=True)
    send_alerts(context, lambda: status_report(context).troubles, to)
    return SingleRun(outcomes, status_report(context))
