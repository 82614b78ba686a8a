"""The service through months of arXiv on a fake clock, with everything that can befall it."""

import gc
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta

import psutil

from brundage.service.scheduled import perform
from brundage.store.editions import find_editions
from brundage.store.outbox import channels_with_work
from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_curators import FakeDailyPapers
from tests.support.fake_mastodon import FakeMastodon
from tests.support.loopback import Reply
from tests.support.papers import WORDS, generate_papers
from tests.support.service import Inbox, Service

HISTORY = timedelta(weeks=14)


@dataclass(frozen=True)
class Story:
    """It starts and ends on a Tuesday. Each span is a first and a last day."""

    first: date
    last: date
    holidays: set
    downtime: tuple
    two_workers: tuple
    arxiv_outage: tuple
    papers_a_day: int = 12

    def listing_days(self, since):
        days = (since + timedelta(n) for n in range((self.last - since).days + 1))
        return [day for day in days if day.weekday() < 5 and day not in self.holidays]


@dataclass
class Tally:
    restarts: int = 0
    crashes: int = 0
    megabytes: list = field(default_factory=list)


class Killed(BaseException):
    """The process died after the job's work, before its outcome was recorded."""


def live_through(bot, story, seed=0):
    rng, papers = random.Random(seed), _papers(story)
    bot.clock.time = datetime.combine(story.first, time(12), UTC)
    bot.store(paper for paper in papers if paper.day < story.first)
    picks = {}
    for paper in papers:
        if paper.categories == ("cs.CL",):
            picks.setdefault(paper.day, []).append(paper.id)
    with (
        FakeArxiv(bot.clock, papers) as arxiv,
        FakeDailyPapers(bot.clock, picks) as curator,
        FakeMastodon(bot.clock) as network,
        Inbox() as inbox,
    ):
        arxiv.serve(bot)
        curator.serve(bot)
        network.honours_keys = False
        bot.configure(
            arxiv={"categories": ["cs"]},
            curators={"daily-papers": {"first_sync_days": 3}},
            channels={"fedi": network.settings},
            feeds={"main": {"channels": ["fedi"], "max_papers": 3}},
            alerts=inbox.settings,
            # An hour that comes twice in autumn, and one that never comes in spring.
            service={"daily": "30 1 * * *", "retrain": "30 2 * * *"},
        )
        tally = _run(bot, story, rng, arxiv, network, [arxiv, curator, network, inbox])
    _check(bot, story, network, inbox)
    return tally


def _papers(story):
    """Each week has a fashionable word, so that it has buzzwords to post."""
    papers = generate_papers(story.listing_days(story.first - HISTORY), story.papers_a_day)
    return [
        replace(paper, title=f"{WORDS[-(paper.day.toordinal() // 7 % 999)]} {paper.title}")
        if number % 2
        else paper
        for number, paper in enumerate(papers)
    ]


def _run(bot, story, rng, arxiv, network, fakes):
    tally, workers, clock = Tally(), [], bot.clock

    def sometimes_killed(context, job):
        outcome = perform(context, job)
        # Once for certain: two workers draw in any order, so a month might have no crash.
        if rng.random() < 0.03 or not tally.crashes:
            raise Killed
        return outcome

    def survives_a_tick(worker):
        try:
            worker.tick()
        except Killed:
            tally.crashes += 1
        else:
            if not clock.stopping.is_set() and rng.random() > 0.05:
                return True
            tally.restarts += 1
        worker.close()
        return False

    end, month = datetime.combine(story.last, time(20), UTC), None
    with ThreadPoolExecutor(2) as threads, bot.context() as observer:
        while (now := clock.now()) < end:
            today = now.date()
            wanted = 0 if _within(today, story.downtime) else 1 + _within(today, story.two_workers)
            while len(workers) > wanted:
                workers.pop().close()
            workers += [Service(bot, sometimes_killed) for _ in range(wanted - len(workers))]
            refusal = Reply(status=503) if _within(today, story.arxiv_outage) else None
            arxiv.oai_down = arxiv.search_down = refusal
            if not network.faults and today < story.last - timedelta(1):
                mishap = rng.choice(
                    ["lost reply", "dropped", "500 after", "429", clock.stopping.set]
                )
                network.faults.extend([None] * rng.randrange(3, 12) + [mishap])
            alive = list(threads.map(survives_a_tick, workers))
            workers = [worker for worker, lives in zip(workers, alive, strict=True) if lives]
            clock.stopping.clear()
            with observer.db.read() as tx:
                hurry = channels_with_work(tx)
            clock.advance(minutes=rng.randrange(5, 30) if hurry else rng.randrange(60, 600))
            if month != (month := today.month):
                tally.megabytes.append(_megabytes(fakes))
    for worker in workers:
        worker.close()
    # The last step may have leapt hours past a job's time, which would read as overdue.
    clock.time = end
    with Service(bot) as last:
        last.tick()
    tally.megabytes.append(_megabytes(fakes))
    return tally


def _within(day, span):
    return span[0] <= day <= span[1]


def _megabytes(fakes):
    for fake in fakes:
        fake.requests.clear()
    gc.collect()
    return round(psutil.Process().memory_info().rss / 1e6)


def _check(bot, story, network, inbox):
    with bot.context() as context, context.db.read() as tx:
        daily = [stored.edition for stored in find_editions(tx, kind="daily")]
        weekly = [stored.edition for stored in find_editions(tx, kind="weekly")]

    days = story.listing_days(story.first)
    covered = Counter(day for day in days for each in daily if each.first_day <= day <= each.day)
    assert covered == Counter(days)
    assert sum(each.papers_read for each in daily) == len(days) * story.papers_a_day
    # One thread makes up for the downtime, and one for the outage.
    assert len([each for each in daily if each.first_day < each.day]) == 2

    first_week = story.first - timedelta(8)
    weeks = [first_week + timedelta(weeks=n) for n in range((story.last - first_week).days // 7)]
    assert sorted(each.day for each in weekly) == weeks
    assert sum(bool(each.buzzwords) for each in weekly) > len(weeks) / 2

    threads = network.threads()
    assert len(threads) == len(daily) + sum(bool(each.buzzwords) for each in weekly)
    assert len(set(network.texts)) == len(network.texts)
    of_a_day = {tuple(entry.paper.id for entry in each.chosen) for each in daily}
    posted = {tuple(re.findall(r"abs/([\d.]+\d)", " ".join(thread[1:]))) for thread in threads}
    assert of_a_day <= posted

    assert inbox.titles == ["trouble with arXiv", "the trouble with arXiv is over"]
    assert bot.run("status").out.startswith("Status: well")
