"""The service in this process on a fake clock, and as a real process."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta

import psutil
import requests

from brundage.logs import keep_secret
from brundage.service.notify import recipients
from brundage.service.scheduled import perform
from brundage.service.watch import Watch
from brundage.service.worker import Worker
from tests.support.fake_arxiv import FakeArxiv
from tests.support.loopback import LoopbackServer, Reply
from tests.support.papers import generate_papers, weekdays
from tests.support.postgres import free_port


class Service(ExitStack):
    """The service's own worker and watch. The test ticks them, and jobs get no process."""

    def __init__(self, bot, perform=perform):
        super().__init__()
        self.clock, self.started = bot.clock, []
        self.context = self.enter_context(bot.context())
        keep_secret(self.context.settings.secrets())

        def noted(context, job):
            self.started.append((job, self.clock.now()))
            return perform(context, job)

        self.worker = Worker(self.context, noted)
        self.watch = Watch(self.context, recipients(self.context.settings.alerts.urls))

    def tick(self):
        self.worker.run_jobs()
        self.worker.run_outbox()
        self.watch.keep()

    def run_for(self, step=timedelta(minutes=15), **span):
        end = self.clock.now() + timedelta(**span)
        self.tick()
        while self.clock.now() < end:
            self.clock.advance(seconds=step.total_seconds())
            self.tick()

    def starts_of(self, job):
        return [moment for started, moment in self.started if started == job]


class Inbox(LoopbackServer):
    """Takes Apprise's json:// alerts, and heartbeats."""

    TOKEN = "inbox-token-77d1e0"

    def __init__(self):
        self.alerts, self.heartbeats, self.down = [], 0, False

    @property
    def settings(self):
        alerts = f"{self.url.replace('http', 'json')}/alerts/{self.TOKEN}"
        return {"urls": [alerts], "heartbeat_url": f"{self.url}/ping/{self.TOKEN}"}

    @property
    def titles(self):
        return [alert["title"].removeprefix("brundage: ") for alert in self.alerts]

    def answer(self, request):
        if self.down:
            return Reply(status=500)
        if request.path.startswith("/ping"):
            self.heartbeats += 1
        else:
            self.alerts.append(json.loads(request.body))
        return Reply()


class Process:
    def __init__(self, popen, port, log_file):
        self.popen, self.url, self._log_file = popen, f"http://127.0.0.1:{port}", log_file

    @property
    def log(self):
        return self._log_file.read_text()

    def get(self, path):
        return requests.get(self.url + path, timeout=30)

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def jobs_run(self):
        jobs = self.get("/healthz").json()["jobs"]
        return {job["name"]: job["outcome"] for job in jobs if job["last_run"]}

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                if condition():
                    return
            assert self.popen.poll() is None, self.log
            time.sleep(0.1)
        raise TimeoutError(self.log)

    def stop(self):
        """Its exit status, which must come within the ten seconds that Docker allows."""
        self.popen.terminate()
        return self.popen.wait(10)


@contextmanager
def running(command, port, log_file, **options):
    with log_file.open("w") as log:
        popen = subprocess.Popen(command, stdout=log, stderr=log, **options)
    process = Process(popen, port, log_file)
    try:
        process.wait_until(lambda: process.get("/healthz") is not None)
        yield process
    finally:
        for each in [*process.children(), popen] if popen.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        popen.wait()


@contextmanager
def arxiv_of_today(bot, papers_a_day=6):
    """For a bot on the real clock, which is to post three papers and do nothing else."""
    days = weekdays(bot.clock.now().date() - timedelta(days=10), 12)
    bot.configure(
        arxiv={"categories": ["cs"]},
        feeds={"main": {"max_papers": 3, "weekly": False}},
        curators={"daily-papers": {"daily_papers": False}},
    )
    with FakeArxiv(bot.clock, generate_papers(days, papers_a_day)) as fake:
        fake.serve(bot)
        yield fake


def serving(bot):
    port = free_port()
    bot.configure(service={"port": port})
    return running(bot.command("serve"), port, bot.folder / f"serve-{port}.log")
