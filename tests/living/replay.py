"""Replay 2025-08 to 2026-04 with Daily Papers' picks arriving on their dates: `make replay`.

Two feeds start with one model, trained on June and July with no prior. One is retrained as the
service would do it. The shipped model has seen these days, and has no part.
"""

import csv
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

import numpy as np

from benchmarks.inputs import scratch
from benchmarks.measure import measure, report
from brundage.domain import Pick
from brundage.jobs.models import load_model
from brundage.jobs.retrain import retrain
from brundage.jobs.retrain_due import retrain_is_due
from brundage.jobs.train import NO_PRIOR, recipe_for, stored_examples
from brundage.scoring.batch import Batch
from brundage.store.picks import save_picks
from brundage_training.kinds import train_model
from brundage_training.validation import average_precision
from tests.support.bot import Bot
from tests.support.needs import shared_file, shared_records
from tests.support.papers import paper_from_record

START, MEASURED_FROM, END = date(2025, 8, 1), date(2026, 2, 1), date(2026, 4, 30)
CURATOR = "retrained"
A_DAY = 10


class Replay:
    def __init__(self, folder):
        self.bot = Bot(folder)
        self.listings, self.arrivals = defaultdict(list), defaultdict(list)
        for year in (2025, 2026):
            for paper in map(paper_from_record, shared_records(f"papers-{year}.jsonl.gz")):
                self.listings[paper.day].append(paper)
        with shared_file("picks/daily-papers.csv").open() as file:
            for row in csv.DictReader(file):
                day = date.fromisoformat(row["date"])
                self.arrivals[day].append(Pick(row["link"].rpartition("/")[2], day))
        self.picked = {pick.paper_id for picks in self.arrivals.values() for pick in picks}
        self.scores = defaultdict(list)

    def begin(self, day):
        """The morning's listing comes, and the picks of the day before."""
        self.bot.clock.time = datetime.combine(day, time(6), UTC)
        self.bot.store(self.listings[day])
        with self.bot.context() as context, context.db.write() as tx:
            save_picks(tx, CURATOR, self.arrivals[day - timedelta(1)])

    def train_first_model(self):
        self.bot.run("train", CURATOR, "--prior", NO_PRIOR)
        self.bot.run("models", "export", CURATOR, file := self.bot.folder / "first.model")
        self.bot.run("models", "import", "frozen", file)
        self.bot.configure(feeds={name: {"model": name} for name in (CURATOR, "frozen")})

    def take_turn(self, day):
        with self.bot.context() as context:
            for turn in retrain(context) if retrain_is_due(context) else ():
                print(day, turn, flush=True)

    def scorer(self, name):
        with self.bot.context() as context:
            return load_model(context, name).scorer

    def trained_on(self, most_papers):
        with self.bot.context() as context:
            now = context.clock.now()
            examples = stored_examples(context, CURATOR, until=now.date(), most_papers=most_papers)
            recipe = recipe_for(context, CURATOR, prior=NO_PRIOR)
            return train_model(CURATOR, examples, recipe, now).scorer

    def score(self, day, scorers):
        batch = Batch(self.listings[day])
        liked = np.array([paper.id in self.picked for paper in batch.papers])
        for name, scorer in scorers.items():
            self.scores[name].append((liked, scorer.scores(batch)))

    def figures(self, name):
        days = self.scores[name]
        hits = np.concatenate([liked[np.argsort(-scores)[:A_DAY]] for liked, scores in days])
        liked, scores = map(np.concatenate, zip(*days, strict=True))
        return hits.mean(), average_precision(liked, scores, np.ones(len(liked)))


def days_between(first, last):
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


def main():
    with scratch() as folder:
        replay, fixed = Replay(folder / "bot"), {}
        for day in days_between(min(replay.listings), END):
            replay.begin(day)
            if day == START:
                replay.train_first_model()
                fixed["frozen"] = replay.scorer("frozen")
            elif day > START:
                replay.take_turn(day)
            if day == MEASURED_FROM:
                with replay.bot.context() as context:
                    budget = context.settings.retraining.most_papers
                fixed["trained once, on a sample"] = replay.trained_on(budget)
                fixed["trained once, on every paper"] = replay.trained_on(10**6)
            if day >= MEASURED_FROM and replay.listings[day]:
                replay.score(day, {CURATOR: replay.scorer(CURATOR), **fixed})
        child = measure(replay.bot.command("retrain", CURATOR, "--dry-run"))

    for name in replay.scores:
        precision, average = replay.figures(name)
        figure = f"precision of {A_DAY} a day {precision:.3f}, average precision {average:.3f}"
        report(f"{name}, {MEASURED_FROM} to {END}", figure)
    gain = replay.figures(CURATOR)[0] - replay.figures("frozen")[0]
    report("Retraining's gain in precision", f"{gain:+.3f}", "above 0", gain > 0)
    report(f"One more turn ({child.out.strip()})", child, "under 400 MB", child.megabytes < 400)


if __name__ == "__main__":
    main()
