"""How many much-voted papers followers see within three days of their pick: `make missed`.

A model learns from Daily Papers in 2025, and then posts January to April 2026 without retraining.
An edition reads a paper's votes only from the day after its pick.
"""

import csv
from datetime import UTC, date, datetime, time, timedelta

from benchmarks.inputs import scratch
from brundage.domain import Pick, Verdict
from brundage.store.papers import get_papers, papers_per_day
from brundage.store.picks import save_picks
from brundage.workflows.daily import run_daily
from tests.support.bot import Bot
from tests.support.clock import FakeClock
from tests.support.needs import shared_file

FIRST, LAST = date(2026, 1, 1), date(2026, 4, 30)
MANY_VOTES = 50
IN_TIME = timedelta(days=3)


def voted_picks():
    with shared_file("picks/daily-papers.csv").open() as file:
        return [
            Pick(
                row["link"].rpartition("/")[2],
                date.fromisoformat(row["date"]),
                votes=int(row["votes"] or 0),
            )
            for row in csv.DictReader(file)
        ]


def add(bot, papers, picks):
    bot.run("import", shared_file(papers))
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "past", picks)


def replay(bot):
    """The day and verdict of each paper that was posted, and the number of editions."""
    posted = {}
    with bot.context() as context:
        with context.db.read() as tx:
            days = sorted(papers_per_day(tx, FIRST, LAST))
        for day in days:
            [edition] = run_daily(context, polling=False, day=day).editions
            posted |= {entry.paper.id: (day, entry.verdict) for entry in edition.chosen}
    return posted, len(days)


def main():
    picks = voted_picks()
    big = [p for p in picks if p.votes >= MANY_VOTES and FIRST <= p.picked_on <= LAST - IN_TIME]
    with scratch() as folder:
        bot = Bot(folder, clock=FakeClock(datetime.combine(LAST, time.max, UTC)))
        add(bot, "papers-2025.jsonl.gz", [pick for pick in picks if pick.picked_on < FIRST])
        bot.run("train", "past", "--prior", "none", "--no-fetch")
        add(bot, "papers-2026.jsonl.gz", [pick for pick in picks if pick.picked_on >= FIRST])
        bot.configure(feeds={"main": {"model": "past"}})
        posted, editions = replay(bot)
        with bot.context() as context, context.db.read() as tx:
            stored = get_papers(tx, [pick.paper_id for pick in big])
    verdicts = [
        posted[pick.paper_id][1]
        for pick in big
        if pick.paper_id in posted and posted[pick.paper_id][0] <= pick.picked_on + IN_TIME
    ]
    own = sum(verdict is not Verdict.MISSED for verdict in verdicts)
    late = sum(verdict is Verdict.MISSED for _, verdict in posted.values())
    print(f"{len(big)} papers had {MANY_VOTES}+ votes; {len(stored)} are in the feed's categories.")
    print(f"Of those, seen in time: {len(verdicts) / len(stored):.1%}.")
    print(f"By the model's picks alone: {own / len(stored):.1%}.")
    print(f"Missed papers in an edition: {late / editions:.2f}.")


if __name__ == "__main__":
    main()
