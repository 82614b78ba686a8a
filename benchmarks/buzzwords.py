"""Replay real papers week by week, as they came and with their dates shuffled.

`make buzzwords` runs it all; or name the replays, `titles` or `papers`. It prints each week's
terms, and fails if a check does.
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
FILES = {"titles": [TITLES], "papers": ["papers-2025.jsonl.gz", "papers-2026.jsonl.gz"]}
LATEST_WEEK_FOR = {
    "titles": {
        "COVID-19": date(2020, 3, 16),
        "Vision Transformer": date(2021, 3, 22),
        "Prompt": date(2021, 10, 11),
        "Masked Autoencoders": date(2022, 5, 30),
        "Diffusion": date(2022, 6, 6),
        "Large Language Models": date(2022, 10, 3),
    },
    "papers": {"GPT-5": date(2025, 8, 18), "DINOv3": date(2025, 10, 6)},
}
SHUFFLES, MOST_FALSE_ALARMS = 3, 0.03
FULL_YEAR, TERMS_IN_A_FULL_WEEK, LEAST_FULL_WEEKS = 2026, 3, 0.9
_SIGNS = {"new": "", "climbing": "↑", "cooled": "↓"}


def real_papers(files=(TITLES,)):
    return (paper_from_record(record) for file in files for record in shared_records(file))


def shuffled(papers, seed):
    days = [paper.day for paper in papers]
    random.Random(seed).shuffle(days)
    return [replace(paper, day=day) for paper, day in zip(papers, days, strict=True)]


def replay(bot, weeks):
    """The buzzwords of each week that has enough history."""
    for week in weeks:
        result = bot.run("weekly", "--date", week, "--json")
        if "No buzzwords" not in result.err:
            yield week, result.objects


def _replay_all(papers):
    with tempfile.TemporaryDirectory() as folder:
        bot = Bot(Path(folder))
        bot.store(papers)
        weeks = {}
        for week, terms in replay(bot, sorted({monday_of(paper.day) for paper in papers})):
            weeks[week] = terms
            if terms:
                print(week, " ; ".join(_SIGNS[t["state"]] + t["term"] for t in terms), flush=True)
        return weeks


def _check_real_dates(name, papers):
    weeks, passed = _replay_all(papers), True
    print(f"{sum(map(bool, weeks.values()))} of {len(weeks)} weeks report something.")
    for term, latest in LATEST_WEEK_FOR[name].items():
        listed = (week for week, terms in weeks.items() if term in [t["term"] for t in terms])
        first = next(listed, None)
        print(f"{term}: first in the week of {first}, due by that of {latest}.")
        passed &= first is not None and first <= latest
    if year := [terms for week, terms in weeks.items() if week.year == FULL_YEAR]:
        full = sum(len(terms) >= TERMS_IN_A_FULL_WEEK for terms in year)
        print(f"{full} of {len(year)} weeks of {FULL_YEAR} list {TERMS_IN_A_FULL_WEEK} or more.")
        passed &= full >= LEAST_FULL_WEEKS * len(year)
    return passed


def _check_shuffled_dates(papers):
    alarms = []
    for seed in range(SHUFFLES):
        weeks = _replay_all(shuffled(papers, seed)).values()
        alarms += [any(term["state"] != "cooled" for term in terms) for terms in weeks]
    print(f"Shuffled: {sum(alarms)} of {len(alarms)} weeks report anything new or climbing.")
    return sum(alarms) <= MOST_FALSE_ALARMS * len(alarms)


def main(names):
    if not SHARED_DATA.exists():
        sys.exit(f"The replay needs {SHARED_DATA}.")
    passed = True
    for name in names or FILES:
        papers = list(real_papers(FILES[name]))
        passed &= _check_real_dates(name, papers)
        passed &= _check_shuffled_dates(papers)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
