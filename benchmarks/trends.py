"""`weekly` with three years of titles and with thirteen times as many, and `trends` over those.

The three years are the real titles of 2020-2022 where the shared data is present. An argument
sets the size of the whole archive.
"""

import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.buzzwords import TITLES, real_papers
from benchmarks.measure import measure, report
from brundage.domain import Paper
from brundage.store.papers import save_papers
from brundage.trends.term_counts import refresh_term_counts
from tests.support.bot import Bot
from tests.support.needs import SHARED_DATA
from tests.support.papers import WORDS

RECENT_TITLES, TITLES_A_DAY = 229_000, 295
LINKS = ["for", "of", "and", "with", "in", "a", "the", "via", ":"]
SUBJECTS = ["cs.LG", "cs.CV cs.LG", "cs.CL", "hep-th gr-qc", "astro-ph.GA", "math.AG", "stat.ML"]
QUESTIONS = [
    ["--by", "share"],
    ["--by", "count"],
    ["--by", "jump", "--topic", "physics"],
    ["--by", "typical", "--topic", "math"],
    ["--of", "subjects"],
    [WORDS[0], "cs.LG", "--per", "month"],
]


def generated(last_day, a_day=TITLES_A_DAY):
    """Papers going back in time, in a vocabulary that drifts from year to year."""
    random, words = np.random.default_rng(0), np.array(WORDS, object)
    zipf = np.cumsum(1 / (np.arange(len(WORDS)) + 10))
    for day in (last_day - timedelta(back) for back in range(100_000)):
        if day.weekday() > 4:
            continue
        ranks = np.searchsorted(zipf, random.random((a_day, 10)) * zipf[-1])
        titles = words[(ranks + 3 * (2023 - day.year)) % len(WORDS)]
        titles[:, [2, 6]] = random.choice(LINKS, (a_day, 2))
        for number, title in enumerate(titles.tolist()):
            subjects = tuple(SUBJECTS[number % len(SUBJECTS)].split())
            paper_id = f"{day:%y%m}.{day.day * a_day + number:05}"
            yield Paper(paper_id, day, " ".join(title), categories=subjects)


def store(bot, papers):
    """Returns the seconds that counting them took."""
    with bot.context() as context:
        while batch := list(islice(papers, 10_000)):
            with context.db.write() as tx:
                save_papers(tx, batch)
        start = time.perf_counter()
        refresh_term_counts(context)
        return time.perf_counter() - start


def weekly(bot):
    return measure(bot.command("weekly", "--date", "2022-06-06", "--dry-run"), repeat=2)


def main(titles=3_000_000):
    with tempfile.TemporaryDirectory() as folder:
        bot, real = Bot(Path(folder)), (SHARED_DATA / TITLES).exists()
        store(bot, real_papers() if real else islice(generated(date(2022, 12, 31)), RECENT_TITLES))
        small = weekly(bot)
        met = small.seconds < 3 and small.megabytes < 300
        report(f"`weekly`, {RECENT_TITLES:,} titles", small, "3 s, 300 MB", met)

        older = titles - RECENT_TITLES
        seconds = store(bot, islice(generated(date(2019, 12, 31)), older))
        report("Counting terms after an import", f"{older / seconds:,.0f} titles a second")
        large = weekly(bot)
        met = large.seconds < 2 * small.seconds
        report(f"`weekly`, {titles:,} titles", large, "twice the above", met)

        for question in QUESTIONS:
            run = measure(bot.command("trends", *question))
            report(f"`trends {' '.join(question)}`, {titles:,} titles", run, "5 s", run.seconds < 5)
        seconds = store(bot, islice(generated(date(2023, 1, 2), 1500), 1500))
        report("Counting terms after a 1,500-paper day", f"{seconds:.2f} s", "0.5 s", seconds < 0.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
