"""Seeded weeks of `daily` runs: listings lag, names change, clocks jump and channels fail."""

import random
import re
from collections import Counter, defaultdict
from datetime import date, timedelta

from tests.posting.schedules import POST_FAULTS, READ_FAULTS
from tests.support.clock import FakeClock, SkewedClock
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.mail import Mailboxes
from tests.support.papers import generate_papers, weekdays
from tests.support.posting import FAKES, reconfigure

DAYS = weekdays(date(2026, 3, 2), 6)
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
EVERY_PAPER = {"threshold": 0, "max_papers": 100, "variety": False}
READERS = "abc"
RUNS_TO_RECOVER = 12


def play_week(bot, seed):
    """Each paper reaches the account and every reader once."""
    rng, true_clock = random.Random(seed), FakeClock(announced_at(DAYS[0]))
    bot.clock = SkewedClock(true_clock)
    papers = list(generate_papers(DAYS, 3))
    network = FAKES[rng.choice(list(FAKES))](true_clock)
    with FakeArxiv(true_clock, papers) as arxiv, network, Mailboxes() as mailboxes:
        arxiv.serve(bot)
        bot.configure(arxiv={"settle_minutes": 20}, outbox={"max_age_hours": 200})
        network.honours_keys = network.refuses_duplicates = rng.random() < 0.5
        for day in DAYS[1:-1]:
            spread, by = rng.randrange(40) * MINUTE, rng.randrange(20) * HOUR
            arxiv.lag(day, spread, lambda _: rng.random() < 0.3, by, restamp=rng.random() < 0.5)
        for day in DAYS:
            if day == DAYS[0] or rng.random() < 0.5:
                _rename(bot, rng, network, mailboxes)
            network.faults.extend(rng.choices([*POST_FAULTS, None, None], k=rng.randrange(3)))
            network.read_faults.extend(rng.choices([*READ_FAULTS, None], k=rng.randrange(2)))
            mailboxes.full = set(rng.sample(READERS, rng.randrange(2)))
            true_clock.time = max(true_clock.time, announced_at(day) + rng.randrange(600) * MINUTE)
            if day != DAYS[0] and rng.random() < 0.25:
                bot.clock.ahead = timedelta(days=rng.choice([2, 365]))
                bot.run("daily", expect=None)
                bot.clock.ahead = timedelta(0)
            if day in (DAYS[0], DAYS[-1]) or rng.random() < 0.8:
                bot.run("daily", expect=None)
        mailboxes.full = set()
        for _ in range(RUNS_TO_RECOVER):
            true_clock.advance(minutes=20)
            if bot.run("daily", expect=None).status == 0:
                break

    once = Counter(paper.id for paper in papers)
    replies = [post.text for post in network.posts if post.parent_id]
    assert _papers_in(replies) == once, f"seed {seed}"
    for thread in network.threads():
        numbers = [f"{number}/{len(thread) - 1}" for number in range(1, len(thread))]
        assert [text.split()[0] for text in thread[1:]] == numbers, f"seed {seed}"
    for reader in READERS:
        assert _papers_in(mailboxes.texts[reader]) == once, f"seed {seed}"


def _rename(bot, rng, network, mailboxes):
    """The readers are dealt anew to one or two mail channels, and Mastodon's token may change."""
    if network.settings["kind"] == "mastodon":
        network.TOKEN = rng.choice(["first-token", "second-token"])
    account, *mails = rng.sample(["net", "mail", "lab"], 3)
    lists = defaultdict(list)
    for reader in READERS:
        lists[rng.choice(mails)].append(reader)
    channels = {name: mailboxes.settings(*readers) for name, readers in lists.items()}
    channels[account] = network.settings
    feeds = {rng.choice(["main", "ml", "picks"]): EVERY_PAPER | {"channels": list(channels)}}
    reconfigure(bot, feeds, **channels)


def _papers_in(texts):
    return Counter(re.findall(r"(?:arxiv\.org/abs/|arXiv:)([\d.]+)", " ".join(texts)))
