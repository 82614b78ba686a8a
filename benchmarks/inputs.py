"""Bots and generated archives for the benchmarks."""

import random
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

from tests.support.bot import Bot
from tests.support.papers import WORDS, generate_papers, weekdays
from tests.support.postgres import running_postgres

LAST_DAY = date(2026, 5, 29)
PAPERS_A_DAY = 750


def archive(size):
    """`size` papers, on the weekdays up to LAST_DAY. Abstracts repeat; titles do not."""
    days = size // PAPERS_A_DAY
    first = LAST_DAY - timedelta(weeks=days // 5) + timedelta(days=3)
    rng = random.Random(1)
    patterns = cycle(generate_papers([LAST_DAY], min(size, 20_011)))
    month, number = None, 0
    for day in weekdays(first, days):
        if month != (month := f"{day:%y%m}"):
            number = 0
        for _ in range(PAPERS_A_DAY):
            paper, number = next(patterns), number + 1
            words = [*rng.sample(paper.title.split(), 7), *rng.choices(WORDS, k=2)]
            yield replace(paper, id=f"{month}.{number:05}", day=day, title=" ".join(words))


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="brundage-bench-") as folder:
        yield Path(folder)


@contextmanager
def bots_on(database):
    """Yield a function that makes a bot with an empty database: SQLite or Postgres."""
    with scratch() as folder:
        if database == "SQLite":
            yield lambda name: Bot(folder / name)
        else:
            with running_postgres(durable=True) as postgres:
                yield lambda name: Bot(folder / name, postgres.new_database())
