"""What `database.keep_papers_days` saves in a year, and what it costs in precision.

`python -m benchmarks.pruning [size] [precision]`
"""

import csv
import sys
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice

import numpy as np

from benchmarks.inputs import scratch
from benchmarks.measure import report
from brundage.domain import Pick
from brundage.models.registry import load_model
from brundage.scoring.batch import Batch
from brundage.store.arrivals import add_arrivals
from brundage.store.picks import save_picks
from brundage.trends.term_counts import refresh_term_counts
from brundage_training.validation import average_precision
from tests.support.bot import Bot
from tests.support.needs import shared_file, shared_records
from tests.support.papers import paper_from_record

# As the GitHub Actions workflow sets them.
KEEP_DAYS, KEEP_VERSIONS = 45, 2
TESTED_FROM = date(2026, 2, 1)
CURATORS = ("daily-papers", "dair-ai", "humanoid")
A_DAY = 10
# A poll also stores the old papers that were revised; those of 2017 stand in for them.
REVISED_A_DAY = 85
FIVE_WEEKS = timedelta(weeks=5)


def real_listings():
    listings = defaultdict(list)
    for year in (2025, 2026):
        for paper in map(paper_from_record, shared_records(f"papers-{year}.jsonl.gz")):
            listings[paper.day].append(paper)
    return listings


def real_picks(curator):
    with shared_file(f"picks/{curator}.csv").open() as file:
        for row in csv.DictReader(file):
            day = date.fromisoformat(row["date"]) if row.get("date") else None
            yield Pick(row["link"].rpartition("/")[2], day)


def arrive(bot, day, papers):
    bot.clock.time = datetime.combine(day, time(6), UTC)
    bot.store(papers)
    with bot.context() as context, context.db.write() as tx:
        add_arrivals(tx, {paper.id: day for paper in papers}, bot.clock.now())


def size(folder):
    """Eleven real months, and their last five weeks again under other ids."""
    bot, listings, picks = Bot(folder / "year"), real_listings(), list(real_picks("daily-papers"))
    end = max(listings)
    for day in [day for day in listings if day > end - FIVE_WEEKS]:
        listings[day + FIVE_WEEKS] = [
            replace(p, id=f"{int(p.id[:4]) + 2}{p.id[4:]}", day=day + FIVE_WEEKS)
            for p in listings[day]
        ]
    revised = map(paper_from_record, shared_records("papers-2017.jsonl.gz"))
    bot.configure(
        database={"keep_papers_days": KEEP_DAYS}, training={"keep_versions": KEEP_VERSIONS}
    )
    file, largest = bot.folder / "data" / "brundage.db", 0
    for day, papers in listings.items():
        arrive(bot, day, papers)
        bot.store(islice(revised, REVISED_A_DAY))
        with bot.context() as context:
            with context.db.write() as tx:
                save_picks(tx, "me", [pick for pick in picks if pick.picked_on == day])
            if day.weekday() == 0:
                refresh_term_counts(context)
        bot.run("daily", "--no-poll")
        largest = max(largest, file.stat().st_size)
    bot.run("train", "me", "--no-fetch")
    bot.run("models", "export", "me", model := bot.folder / "me.model")
    models = (KEEP_VERSIONS + 1) * model.stat().st_size
    total = (largest + models) / 1e6
    work = (
        f"{sum(map(len, listings.values())):,} papers in {len(listings)} listings, at its largest"
    )
    figure = f"{total:.0f} MB, of which {models / 1e6:.0f} MB for every kept version of a model"
    report(work, figure, "under 150 MB", total < 150)


def precision(folder):
    """Trained before and after pruning, with no prior: the shipped model has seen the test days."""
    bot, listings = Bot(folder / "precision"), real_listings()
    known = [day for day in listings if day < TESTED_FROM]
    bot.store(paper for day in known[:-1] for paper in listings[day])
    arrive(bot, known[-1], listings[known[-1]])
    tests = [Batch(papers) for day, papers in listings.items() if day >= TESTED_FROM]
    for curator in CURATORS:
        earlier = [p for p in real_picks(curator) if (p.picked_on or date.min) < TESTED_FROM]
        with bot.context() as context, context.db.write() as tx:
            save_picks(tx, f"my-{curator}", earlier)
    for state, database in (("whole", {}), ("pruned", {"keep_papers_days": KEEP_DAYS})):
        bot.configure(database=database)
        bot.run("daily", "--no-poll")
        for curator in CURATORS:
            bot.run("train", f"my-{curator}", "--prior", "none", "--no-fetch")
            with bot.context() as context:
                scorer = load_model(context, f"my-{curator}").scorer
            picked = {pick.paper_id for pick in real_picks(curator)}
            liked = [np.array([paper.id in picked for paper in day.papers]) for day in tests]
            scores = [scorer.scores(day) for day in tests]
            hits = [each[np.argsort(-s)[:A_DAY]] for each, s in zip(liked, scores, strict=True)]
            liked, scores = np.concatenate(liked), np.concatenate(scores)
            report(
                f"{curator}, {state}: {liked.sum():,} picks from {TESTED_FROM}",
                f"precision of {A_DAY} a day {np.concatenate(hits).mean():.3f}, average precision "
                f"{average_precision(liked, scores, np.ones(len(liked))):.3f}",
            )


if __name__ == "__main__":
    with scratch() as scratch_folder:
        for part in sys.argv[1:] or ("size", "precision"):
            {"size": size, "precision": precision}[part](scratch_folder)
