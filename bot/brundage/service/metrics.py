"""The report in Prometheus's text format."""

from collections.abc import Iterator
from datetime import datetime

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest

from brundage.service.status.report import Condition, Report

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_HELP = {
    "working": "1 unless the database is unusable or a job is overdue.",
    "troubles": "How many things need the operator.",
    "condition": "1 for each condition that holds.",
    "papers_stored": "Papers in the database.",
    "job_last_run_timestamp_seconds": "When the job last ended.",
    "job_last_success_timestamp_seconds": "When the job last ended well.",
    "job_next_run_timestamp_seconds": "When the job is next due.",
    "channel_paused": "1 while the channel is paused.",
    "posts": "Posts in the outbox, by state.",
    "model_age_days": "Days since the feed's model was trained.",
    "hit_rate": "The share of the feed's recent picks that its curator went on to choose.",
}

_Sample = tuple[str, dict[str, str], float | datetime | None]


def metrics(report: Report) -> bytes:
    registry, gauges = CollectorRegistry(), dict[str, Gauge]()
    ProcessCollector(registry=registry)
    for name, labels, value in _samples(report):
        if value is None:
            continue
        if name not in gauges:
            gauges[name] = Gauge(name, _HELP[name], labels, "brundage", registry=registry)
        gauge = gauges[name].labels(**labels) if labels else gauges[name]
        gauge.set(value.timestamp() if isinstance(value, datetime) else value)
    return generate_latest(registry)


def _samples(report: Report) -> Iterator[_Sample]:
    yield "working", {}, report.working
    yield "troubles", {}, len(report.troubles)
    holding = {report.condition, *(finding.condition for finding in report.findings)}
    for condition in Condition:
        yield "condition", {"condition": condition}, condition in holding
    if Condition.DATABASE_UNUSABLE not in holding:
        yield "papers_stored", {}, report.arxiv.papers_stored
    for job in report.jobs:
        # Prometheus keeps the label "job" for itself.
        yield "job_last_run_timestamp_seconds", {"name": job.name}, job.last_run
        yield "job_last_success_timestamp_seconds", {"name": job.name}, job.last_success
        yield "job_next_run_timestamp_seconds", {"name": job.name}, job.next_run
    for channel in report.channels:
        yield "channel_paused", {"channel": channel.name}, channel.paused
        for state in ("pending", "held", "sent"):
            yield "posts", {"channel": channel.name, "state": state}, getattr(channel, state)
    for feed in report.feeds:
        yield "model_age_days", {"feed": feed.name}, feed.model_age_days
        yield "hit_rate", {"feed": feed.name}, feed.hit_rate.rate if feed.hit_rate else None
