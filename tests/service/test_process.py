"""The real process, on the real clock."""

import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from brundage.clock import Clock
from brundage.service.child import perform_in_child
from brundage.service.timetable import Job
from tests.support.bot import Bot
from tests.support.loopback import Reply
from tests.support.needs import ROOT
from tests.support.postgres import free_port
from tests.support.service import arxiv_of_today, running, serving

pytestmark = pytest.mark.slow


@pytest.fixture
def bot(tmp_path):
    bot = Bot(tmp_path / "bot", clock=Clock())
    bot.configure(service={"tick_seconds": 0.3, "retry_seconds": 0.5})
    return bot


@pytest.fixture
def arxiv(bot):
    with arxiv_of_today(bot) as fake:
        yield fake


class Hang:
    """A fault that keeps a fake from answering until it is released."""

    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self, *_):
        self.reached.set()
        self.released.wait(60)


def test_it_starts_posts_a_day_answers_and_stops(bot, arxiv, mastodon, inbox):
    bot.configure(log={"format": "json"})
    with serving(bot) as service:
        service.wait_until(lambda: len(mastodon.posts) == 4 and inbox.heartbeats)
        paper_id = mastodon.texts[1].partition("abs/")[2][:10]
        service.wait_until(lambda: paper_id in service.get("/").text and not service.children())
        service.wait_until(lambda: service.get("/healthz").json()["status"] == "well")
        health, metrics = service.get("/healthz"), service.get("/metrics").text
        assert health.json()["jobs"][0]["next_run"] > health.json()["jobs"][0]["last_run"]
        samples = [s for family in text_string_to_metric_families(metrics) for s in family.samples]
        assert ("brundage_posts", {"channel": "fedi", "state": "sent"}, 4) in [
            s[:3] for s in samples
        ]
        assert json.loads(bot.run("health").out)["status"] == "well"

        parent = psutil.Process(service.popen.pid)
        listening = [c.laddr.ip for c in parent.net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]
        if sys.platform == "linux":
            assert not [each for each in parent.memory_maps() if "numpy" in each.path]
        assert service.stop() == 0
    assert all(json.loads(line)["message"] for line in service.log.splitlines())
    for secret in (mastodon.TOKEN, inbox.TOKEN):
        assert secret not in service.log + health.text + metrics
    assert "No service answers" in bot.run("health", expect=1).err


def test_sigterm_finishes_the_post_in_flight_and_sigkill_loses_nothing(bot, arxiv, mastodon):
    mastodon.honours_keys = False
    at_sigterm, at_sigkill = Hang(), Hang()
    mastodon.faults.extend([None, at_sigterm, at_sigkill])
    with serving(bot) as service:
        service.wait_until(at_sigterm.reached.is_set)
        for process in (service.popen, *service.children()) * 2:  # As Procfile hosts do.
            process.terminate()
        threading.Timer(1, at_sigterm.released.set).start()
        assert service.stop() == 0
    assert bot.run("status", "--json").objects[0]["channels"][0]["sent"] == len(mastodon.posts) == 2

    with serving(bot) as service:
        service.wait_until(at_sigkill.reached.is_set)
    at_sigkill.released.set()  # The post goes out, and nobody hears of it.
    with serving(bot) as service:
        service.wait_until(lambda: service.get("/healthz").json()["channels"][0]["sent"] == 4)
    assert [len(thread) for thread in mastodon.threads()] == [4]


def test_sigterm_ends_a_back_off_and_an_outage_fails_no_health_check(bot, arxiv):
    arxiv.oai_down = arxiv.search_down = Reply(status=503, headers={"Retry-After": 60})
    with serving(bot) as service:
        service.wait_until(lambda: "Trying again" in service.log)
        assert service.stop() == 0
    bot.configure(arxiv={"retries": 0})
    with serving(bot) as service:
        service.wait_until(lambda: service.get("/healthz").json()["status"] == "arxiv-refusing")
        bot.run("health")


def test_a_child_that_is_killed_is_reported_and_one_that_hangs_holds_up_no_stop(bot, arxiv):
    bot.configure(service={"look_again_minutes": 0.03})
    arxiv.oai_faults.extend(hangs := [Hang(), Hang()])
    with serving(bot) as service:
        service.wait_until(hangs[0].reached.is_set)
        service.children()[0].kill()
        service.wait_until(hangs[1].reached.is_set)
        assert "for want of memory" in bot.run("status").out
        children = service.children()
        assert service.stop() == 0
    assert not any(child.is_running() for child in children)


def test_two_workers_do_a_job_once_and_outlive_an_outage_of_postgres(
    bot, arxiv, mastodon, inbox, postgres
):
    url = postgres.new_database()
    bot.configure(database={"url": url})
    mastodon.revoked = True

    def let_in(allowed):
        name = url.rpartition("/")[2]
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
            admin.execute(ending, [name])

    with serving(bot) as first, serving(bot) as second:
        first.wait_until(lambda: inbox.alerts and "retrain" in first.jobs_run())
        shown = second.get("/healthz").text + first.log + second.log + str(inbox.alerts)
        assert inbox.titles == ["trouble with channel fedi"]
        assert (first.log + second.log).count("Starting the daily job") == 1
        let_in(False)
        first.wait_until(lambda: first.get("/healthz").status_code == 503)
        let_in(True)
        first.wait_until(lambda: first.get("/healthz").ok)
    assert mastodon.TOKEN not in shown
    assert postgres.PASSWORD not in first.log + str(inbox.alerts)


def test_a_job_that_runs_too_long_is_ended(bot):
    bot.configure(service={"job_limit_minutes": 0.005})
    with bot.context() as context, context.db.exclusive("sync"):
        outcome = perform_in_child(context, Job.SYNC)
    assert "ended after 0.005 minutes" in outcome.detail


def test_it_says_why_a_feed_is_missing_from_the_site(bot, arxiv):
    bot.configure(feeds={"main": {"threshold": 0.6}})
    with serving(bot) as service:
        service.wait_until(lambda: "on_site = true under [feeds.main]" in service.log)


def test_a_port_in_use_is_named(bot, arxiv):
    bot.configure(service={"port": int(arxiv.url.rpartition(":")[2])})
    assert "Address already in use" in bot.run("serve", expect=1).err


@pytest.mark.parametrize("by_flag", [True, False])
def test_a_wiped_disk_and_a_public_channel_need_postgres(bot, mastodon, monkeypatch, by_flag):
    monkeypatch.setenv("DYNO", "" if by_flag else "web.1")
    assert "set DATABASE_URL" in bot.run("serve", *["--ephemeral-disk"] * by_flag, expect=2).err


def test_the_procfile_runs_on_postgres(bot, arxiv, mastodon, postgres):
    shutil.copy(ROOT / "Procfile", bot.folder)
    port, programs = free_port(), Path(sys.executable).parent
    variables = {"DATABASE_URL": postgres.new_database(), "PORT": str(port)}
    options = {
        "cwd": bot.folder,
        "env": os.environ | variables | {"PATH": f"{programs}:{os.environ['PATH']}"},
    }
    honcho = [programs / "honcho", "start"]
    release = subprocess.run([*honcho, "release"], capture_output=True, text=True, **options)
    assert "is up to date" in release.stdout
    with running([*honcho, "web"], port, bot.folder / "log", **options) as service:
        service.wait_until(lambda: len(mastodon.posts) == 4)
        service.stop()
    assert "Stopped." in service.log
    assert postgres.PASSWORD not in service.log + release.stdout
    assert not (bot.folder / "data").exists()
