"""What happened last, what is next, and what needs the operator."""

from collections.abc import Iterator
from datetime import timedelta

from brundage.context import Context
from brundage.papers.arxiv.schedule import HARVESTABLE, latest_listing_day, next_weekday
from brundage.service.presence import Presence, presence
from brundage.service.status.channels import channel_status
from brundage.service.status.feeds import FeedStatus, feed_status
from brundage.service.status.report import ArxivFacts, Condition, Finding, JobFacts, Report
from brundage.service.timetable import TIMED_JOBS, Job, plan, times_of
from brundage.store.arrivals import latest_listing
from brundage.store.papers import count_papers
from brundage.store.state import runs

_POLL_CONDITIONS = {
    "refused": Condition.ARXIV_REFUSING,
    "unreachable": Condition.ARXIV_UNREACHABLE,
    "garbled": Condition.ARXIV_GARBLED,
    "no-announcement": Condition.NO_ANNOUNCEMENT,
    "second-source": Condition.SECOND_SOURCE,
}
# Picks are wanted once a week, so a source that is down for a day needs nobody.
_SYNC_MAY_FAIL_FOR = timedelta(days=2)


def status_report(context: Context, feeds: FeedStatus | None = None) -> Report:
    """`feeds` is the costly part, which a caller that asks often may keep."""
    with context.db.read() as tx:
        service = presence(tx)
    arxiv = _arxiv_facts(context)
    jobs = _job_facts(context, arxiv, service)
    channels, channel_findings = channel_status(context)
    feed_facts, feed_findings = feeds or feed_status(context)
    # Once the outbox is empty no retry runs, so nothing would ever clear a failed one.
    is_waiting = any(channel.pending or channel.held for channel in channels)
    needed = [job for job in jobs if is_waiting or job.name != Job.DELIVER]
    findings = [
        *_arxiv_findings(context, arxiv),
        *(finding for job in needed for finding in _job_findings(context, job, service)),
        *channel_findings,
        *feed_findings,
    ]
    findings.sort(key=lambda finding: finding.condition.rank)
    return Report(context.clock.now(), findings, service, arxiv, jobs, channels, feed_facts)


def _arxiv_facts(context: Context) -> ArxivFacts:
    with context.db.read() as tx:
        poll, latest, papers = runs(tx).get("poll"), latest_listing(tx), count_papers(tx)
    if poll is None:
        return ArxivFacts(latest_listing=latest, papers_stored=papers)
    return ArxivFacts(poll.at, poll.outcome, poll.detail, latest, papers)


def _arxiv_findings(context: Context, arxiv: ArxivFacts) -> Iterator[Finding]:
    if arxiv.last_poll is None:
        yield Finding(Condition.NOT_STARTED, "arXiv", "arXiv has not been polled yet.")
        return
    if condition := _POLL_CONDITIONS.get(arxiv.outcome or ""):
        yield Finding(condition, "arXiv", arxiv.detail)
    if condition is Condition.NO_ANNOUNCEMENT and (day := arxiv.latest_listing):
        for _ in range(context.settings.alerts.no_announcement_days):
            day = next_weekday(day)
        if day <= latest_listing_day(arxiv.last_poll, HARVESTABLE):
            message = (
                f"arXiv answers, but has shown no new paper since {arxiv.latest_listing}, which is "
                "long for a holiday. Check arxiv.categories and arxiv.oai_url."
            )
            yield Finding(Condition.NO_PAPERS, "arXiv", message)


def _job_facts(context: Context, arxiv: ArxivFacts, service: Presence | None) -> list[JobFacts]:
    if (polled_at := arxiv.last_poll) and (service is None or service.is_gone_at(polled_at)):
        # Run by hand or by cron: there is no service, and polls are all there is to go by.
        with context.db.read() as tx:
            succeeded_at = runs(tx)["poll"].succeeded_at
        next_at = times_of(context, Job.DAILY).after(polled_at)
        return [JobFacts(Job.DAILY, polled_at, succeeded_at, arxiv.outcome, "", next_at)]
    facts = []
    for job in Job:
        planned = plan(context, job)
        if last := planned.last:
            facts.append(
                JobFacts(
                    job, last.at, last.succeeded_at, last.outcome, last.detail, planned.next_at
                )
            )
        elif job in TIMED_JOBS:
            facts.append(JobFacts(job, None, None, None, "", None))
    return facts


def _job_findings(context: Context, job: JobFacts, service: Presence | None) -> Iterator[Finding]:
    now, subject = context.clock.now(), f"the {job.name} job"
    up_since = service.up_since if service else None
    # A success that was dated by a clock far ahead excuses nothing.
    failing_for = abs(now - (job.last_success or up_since or now))
    excused = job.name == Job.SYNC and failing_for < _SYNC_MAY_FAIL_FOR
    # A failed poll has an outcome of its own, and is reported as arXiv's.
    if job.outcome == "failed" and not excused:
        yield Finding(Condition.JOB_FAILED, subject, f"The {job.name} job failed: {job.detail}")
    if job.name not in TIMED_JOBS or not (due_at := job.next_run or up_since):
        return
    # What a service missed while it was down, it is making up now.
    waiting_since = max(due_at, service.expected_from) if service else due_at
    if now - waiting_since > timedelta(minutes=context.settings.service.overdue_minutes):
        is_running = service and not service.is_gone_at(now)
        advice = "See the service's log." if is_running else "Is `brundage serve` running?"
        message = f"The {job.name} job is overdue: it was due at {due_at:%Y-%m-%d %H:%M} UTC."
        yield Finding(Condition.JOB_OVERDUE, subject, f"{message} {advice}")
