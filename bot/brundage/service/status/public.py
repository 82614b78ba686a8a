"""The report as anyone may see it, for the port that also serves the site."""

from dataclasses import replace

from brundage.config.audience import public_feeds
from brundage.config.feeds import CONSOLE
from brundage.config.settings import Settings
from brundage.service.status.report import Condition, Finding, Report

_WITHHELD = "This page is public. `brundage status` says what and why."


def public_report(report: Report, settings: Settings) -> Report:
    """Every condition stays. Private names go, and so do errors that could quote one."""
    feeds = public_feeds(settings)
    # A mail server's errors quote the subscribers' addresses.
    channels = {CONSOLE, *(name for name, each in settings.channels.items() if each.is_public)}
    public = {
        *(f"feed {name}" for name in feeds),
        *(f"curator {feed.model}" for feed in report.feeds if feed.name in feeds),
        *(f"channel {name}" for name in channels),
    }
    return replace(
        report,
        findings=list(dict.fromkeys(_shown(finding, public) for finding in report.findings)),
        jobs=[replace(job, detail="") for job in report.jobs],
        channels=[channel for channel in report.channels if channel.name in channels],
        feeds=[replace(feed, last_retraining=None) for feed in report.feeds if feed.name in feeds],
    )


def _shown(finding: Finding, public: set[str]) -> Finding:
    if finding.about and finding.about not in public:
        return Finding(finding.condition, "something private", _WITHHELD)
    if finding.condition is Condition.JOB_FAILED:
        return replace(finding, message=_WITHHELD)
    return finding
