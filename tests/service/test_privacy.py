"""The port serves the public site, so it tells nobody what the site would not."""

import pytest

from brundage.service.metrics import metrics
from brundage.service.scheduled import DONE, perform
from brundage.service.timetable import Outcome
from tests.support.postgres import free_port
from tests.support.service import Service


def on_the_port(service):
    report = service.watch.report()
    return report.as_json() + metrics(report).decode()


@pytest.mark.parametrize("show_private", [False, True])
def test_a_private_feed_and_its_mail_are_named_only_on_request(bot, arxiv, mastodon, show_private):
    mastodon.revoked = True
    mail = {
        "kind": "email",
        "url": f"smtp://127.0.0.1:{free_port()}",
        "sender": "bot@example.org",
        "recipients": ["ada@example.org"],
    }
    bot.configure(
        service={"show_private": True} if show_private else {},
        channels={"adas-mail": mail},
        feeds={
            "adas-digest": {"channels": ["adas-mail"], "weekly": False},
            "adas-drafts": {"review": True, "weekly": False},
            "adas-own": {"model": "adas-taste", "weekly": False},
        },
    )
    with Service(bot, lambda c, job: DONE if job == "site" else perform(c, job)) as service:
        service.tick()
        shown, report = on_the_port(service), service.watch.report()
    status = bot.run("status", "--json")
    for name in ("adas-mail", "adas-digest", "adas-drafts", "adas-taste"):
        assert name in status.out
        assert (name in shown) == show_private
    conditions = {"channel-paused", "job-failed", "channel-retrying", "awaiting-approval"}
    assert {finding.condition for finding in report.findings} == conditions
    assert "Channel fedi is paused" in shown
    assert "access token is invalid" in shown
    assert 'brundage_model_age_days{feed="main"}' in shown


def test_a_jobs_error_is_for_the_operator_alone(bot, arxiv, inbox):
    failure = Outcome("failed", "Cannot use the database postgres://bot@inner.host/bot")
    with Service(bot, lambda _, job: failure if job == "daily" else DONE) as service:
        service.tick()
        assert service.watch.report().condition == "job-failed"
        assert "inner.host" not in on_the_port(service)
    assert "inner.host" in inbox.alerts[0]["message"]
