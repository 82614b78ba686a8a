"""The report as people read it."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from brundage.service.status.report import ChannelFacts, Condition, FeedFacts, JobFacts, Report
from brundage.text.cleaning import counted
from brundage.text.columns import aligned

_HEADLINES = {
    Condition.ARXIV_REFUSING: "arXiv is refusing requests",
    Condition.ARXIV_UNREACHABLE: "arXiv is unreachable",
    Condition.ARXIV_GARBLED: "arXiv sent something else than papers",
}


def describe(report: Report, zone: ZoneInfo) -> str:
    headline = _HEADLINES.get(report.condition, report.condition.replace("-", " "))
    return "\n".join(
        (
            f"Status: {headline}",
            *(f"  {finding.message}" for finding in report.findings),
            "",
            *aligned(list(_rows(report, zone)), "<<"),
        )
    )


def _rows(report: Report, zone: ZoneInfo) -> Iterator[tuple[str, str]]:
    if not (service := report.service):
        yield "Service", "never started; `brundage serve` runs the jobs on schedule"
    elif service.is_gone_at(report.time):
        yield "Service", f"not running; last seen {_time(service.seen_at, zone)}"
    else:
        yield "Service", f"last seen {_time(service.seen_at, zone)}"
    arxiv = report.arxiv
    if arxiv.last_poll:
        yield "Last poll", f"{_time(arxiv.last_poll, zone)} ({arxiv.outcome})"
    listing = f"; latest listing {arxiv.latest_listing}" if arxiv.latest_listing else ""
    yield "Papers", f"{arxiv.papers_stored:,} stored{listing}"
    for job in report.jobs:
        yield f"Job {job.name}", _job(job, report.time, zone)
        if job.detail and not any(job.detail in finding.message for finding in report.findings):
            yield "", job.detail
    for feed in report.feeds:
        yield f"Feed {feed.name}", _editions(feed)
        if feed.model:
            yield "", _model(feed)
        if feed.last_retraining:
            yield "", f"retraining of {feed.last_retraining}"
    for channel in report.channels:
        yield f"Channel {channel.name}", _channel(channel, zone)


def _job(job: JobFacts, now: datetime, zone: ZoneInfo) -> str:
    if not job.last_run:
        return "never run; next when the service starts"
    last = f"last {_time(job.last_run, zone)} ({job.outcome})"
    if not job.next_run:
        return f"{last}; next when there is work"
    return (
        f"{last}; next {'now, due since ' if job.next_run < now else ''}{_time(job.next_run, zone)}"
    )


def _editions(feed: FeedFacts) -> str:
    chosen = counted(feed.papers_chosen, "paper")
    daily = f"last edition {feed.last_edition}, {chosen}" if feed.last_edition else "no edition yet"
    return daily + (f"; buzzwords of the week of {feed.last_buzzwords}" * bool(feed.last_buzzwords))


def _model(feed: FeedFacts) -> str:
    if feed.model_age_days is None:
        return f"model {feed.model} is not trained: run `brundage train {feed.model}`"
    age = f"model {feed.model}, {counted(feed.model_age_days, 'day')} old"
    if not (hits := feed.hit_rate):
        return f"{age}; no hit rate until the curator has judged an edition's day"
    return f"{age}; hit rate {hits.rate:.0%} of {hits.picks} picks (chance {hits.chance:.0%})"


def _channel(channel: ChannelFacts, zone: ZoneInfo) -> str:
    parts = ["paused"] * channel.paused + [f"{channel.sent:,} sent", f"{channel.pending:,} pending"]
    if channel.held:
        parts.append(f"{channel.held:,} held")
    if channel.last_sent:
        parts.append(f"last post {_time(channel.last_sent, zone)}")
    return ", ".join(parts)


def _time(moment: datetime, zone: ZoneInfo) -> str:
    return f"{moment.astimezone(zone):%a %Y-%m-%d %H:%M %Z}"
