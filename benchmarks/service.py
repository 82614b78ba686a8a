"""The service's memory, idle and at its peaks; and `status`, `backup` and `restore`."""

import tempfile
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import psutil

from benchmarks.measure import measure, report
from brundage.clock import Clock
from brundage.domain import Pick
from brundage.store.picks import save_picks
from tests.support.bot import Bot
from tests.support.clock import FakeClock
from tests.support.fake_bluesky import FakeBluesky
from tests.support.fake_mastodon import FakeMastodon
from tests.support.papers import generate_papers, weekdays
from tests.support.service import Inbox, arxiv_of_today, serving

PAPERS_A_DAY = 1500
POSTS = 2 * 4


def megabytes(service):
    """Of the service and its children together."""
    total = 0
    for process in (psutil.Process(service.popen.pid), *service.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


def peak_until(service, is_over):
    peak, deadline = 0, time.monotonic() + 600
    while not is_over() and time.monotonic() < deadline:
        peak = max(peak, megabytes(service))
        time.sleep(0.02)
    return peak


def memory(folder):
    bot = Bot(folder, clock=Clock())
    with (
        arxiv_of_today(bot, PAPERS_A_DAY),
        FakeMastodon() as mastodon,
        FakeBluesky() as bluesky,
        Inbox() as inbox,
    ):
        bot.configure(
            channels={"fedi": mastodon.settings, "sky": bluesky.settings},
            feeds={"main": {"channels": ["fedi", "sky"]}},
            alerts=inbox.settings,
        )
        with serving(bot) as service:
            peak = peak_until(service, lambda: inbox.heartbeats)
            assert len(mastodon.posts + bluesky.posts) == POSTS, service.log
            service.wait_until(lambda: "retrain" in service.jobs_run() and not service.children())
            after = megabytes(service)
        with serving(bot) as service:
            service.wait_until(lambda: service.get("/").ok and not service.children())
            idle = megabytes(service)
    report("`serve`, idle, with alerts set up", f"{idle:.0f} MB", "150 MB", idle < 150)
    report("`serve`, idle after a daily job", f"{after:.0f} MB", "150 MB", after < 150)
    work = f"`serve` and its child, on a first day of {PAPERS_A_DAY:,} papers, to two networks"
    report(work, f"{peak:.0f} MB", "400 MB", peak < 400)


def retraining(folder):
    """A personal model on the shipped one, with more new papers than a turn may read."""
    days = weekdays(Clock().now().date() - timedelta(weeks=11), 50)
    papers = list(generate_papers(days, PAPERS_A_DAY // 2))
    picks = [Pick(paper.id, paper.day) for paper in papers if paper.categories == ("cs.CL",)][::2]
    bot = Bot(folder, clock=FakeClock(datetime.combine(days[2], datetime.min.time(), UTC)))

    def store(first, last):
        bot.store(paper for paper in papers if first <= paper.day <= last)
        with bot.context() as context, context.db.write() as tx:
            save_picks(tx, "me", [pick for pick in picks if first <= pick.picked_on <= last])

    store(days[0], days[1])
    bot.run("train", "me", "--no-fetch")
    store(days[2], days[-1])
    with Inbox() as inbox:
        bot.configure(
            arxiv={"retries": 0},
            curators={"daily-papers": {"daily_papers": False}},
            feeds={"main": {"model": "me", "weekly": False}},
            alerts=inbox.settings,
        )
        with serving(bot) as service:
            service.wait_until(lambda: "Starting the retrain job" in service.log)
            peak = peak_until(service, lambda: "The retrain job" in service.log)
    assert "average precision" in service.log, service.log
    work = f"`serve` and its child, retraining with {len(papers):,} papers stored"
    report(work, f"{peak:.0f} MB", "512 MB", peak < 512)


def commands(folder, days):
    bot, new = Bot(folder / f"{days}"), Bot(folder / f"{days}-restored")
    bot.store(generate_papers(weekdays(date(2026, 1, 5), days), PAPERS_A_DAY))
    file = folder / f"{days}.zip"
    return {
        "status": measure(bot.command("status"), repeat=3),
        "backup": measure(bot.command("backup", file)),
        "restore": measure(new.command("restore", file)),
    }


def scaling(folder):
    small, large = commands(folder, 4), commands(folder, 40)
    for name in small:
        report(f"`{name}`, {4 * PAPERS_A_DAY:,} papers", small[name])
        limit = 1.5 if name == "status" else 12
        met = (
            large[name].seconds <= limit * small[name].seconds
            and large[name].megabytes <= 1.2 * small[name].megabytes
        )
        target = f"{limit}× the time, flat memory"
        report(f"`{name}`, {40 * PAPERS_A_DAY:,} papers", large[name], target, met)


def main():
    with tempfile.TemporaryDirectory() as folder:
        memory(Path(folder, "service"))
        retraining(Path(folder, "retraining"))
        scaling(Path(folder))


if __name__ == "__main__":
    main()
