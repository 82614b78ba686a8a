"""Replay the real titles week by week, as they came and with their dates shuffled.

Run it with `make buzzwords`. It prints each week's terms, and fails if a check does.
"""

import random
import sys
import tempfile
from dataclasses import replace
from datetime import date
from pathlib import Path

from brundage.text.weeks import monday_of
from tests.support.bot import Bot
from tests.support.needs import SHARED_DATA, shared_records
from tests.support.papers import paper_from_record

TITLES = "titles-2020-2022.jsonl.gz"
LATEST_WEEK_FOR = {
    "covid-19": date(2020, 3, 16),
    "vision transformer": date(2021, 4, 5),
    "diffusion": date(2022, 6, 6),
}
MOST_FALSE_ALARMS = 0.03


def real_papers():
    return map(paper_from_record, shared_records(TITLES))


def shuffled(papers, seed):
    days = [paper.day for paper in papers]
    random.Random(seed).shuffle(days)
    return [replace(paper, day=day) for paper, day in zip(papers, days, strict=True)]


def replay(bot, weeks, *options):
    """The rises of each week that has enough history."""
    for week in weeks:
        result = bot.run("weekly", "--date", week, "--json", *options)
        if "No buzzwords" not in result.err:
            yield week, result.objects


def _replay_all(papers, *options):
    with tempfile.TemporaryDirectory() as folder:
        bot = Bot(Path(folder))
        bot.store(papers)
        weeks = {}
        for week, rises in replay(bot, sorted({monday_of(p.day) for p in papers}), *options):
            weeks[week] = " ; ".join(rise["term"] for rise in rises)
            if rises:
                print(week, weeks[week], flush=True)
        return weeks


def main(shuffles=2):
    if not (SHARED_DATA / TITLES).exists():
        sys.exit(f"The replay needs {SHARED_DATA / TITLES}.")
    papers, passed = list(real_papers()), True
    weeks = _replay_all(papers)
    print(f"{sum(map(bool, weeks.values()))} of {len(weeks)} weeks report something.")
    for term, latest in LATEST_WEEK_FOR.items():
        first = next((week for week, terms in weeks.items() if term in terms.lower()), None)
        print(f"{term}: first in the week of {first}, due by that of {latest}.")
        passed &= first is not None and first <= latest
    for seed in range(shuffles):
        # Dry runs remember nothing, so a false alarm counts in every week that it lasts.
        weeks = _replay_all(shuffled(papers, seed), "--dry-run")
        alarms = sum(map(bool, weeks.values()))
        print(f"Shuffle {seed}: {alarms} of {len(weeks)} weeks report something.")
        passed &= alarms <= MOST_FALSE_ALARMS * len(weeks)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
