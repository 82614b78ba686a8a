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
from brundage.models.due import retrain_is_due
from brundage.models.registry import load_model
from brundage.models.retrain import retrain
from brundage.models.train import NO_PRIOR, recipe_for, stored_examples
from brundage.scoring.batch import Batch
from brundage.store.papers import papers_of_day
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
        # Retraining does without the encoder, so the model to beat does too.
        self.bot.configure(training={"use_encoder": False})
        self.bot.run("train", CURATOR, "--prior", NO_PRIOR, "--no-fetch")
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

    def trained_once(self, most_papers=None):
        """On what was known before the measured months. By default, within retraining's budget."""
        with self.bot.context() as context:
            most_papers = most_papers or context.settings.retraining.most_papers
            until = MEASURED_FROM - timedelta(1)
            examples = stored_examples(context, CURATOR, until=until, most_papers=most_papers)
            recipe = recipe_for(context, CURATOR, prior=NO_PRIOR)
            return train_model(CURATOR, examples, recipe, context.clock.now()).scorer

    def score(self, day, scorers):
        with self.bot.context() as context, context.db.read() as tx:
            batch = Batch(papers_of_day(tx, day))
        liked = np.array([paper.id in self.picked for paper in batch.papers])
        for name, scorer in scorers.items():
            self.scores[name].append((liked, scorer.scores(batch)))

    def figures(self, name):
        days = self.scores[name]
        hits = np.concatenate([liked[np.argsort(-scores)[:A_DAY]] for liked, scores in days])
        liked, scores = map(np.concatenate, zip(*days, strict=True))
        return hits.mean(), average_precision(liked, scores, np.ones(len(liked)))

    def report(self, name):
        precision, average = self.figures(name)
        figure = f"precision of {A_DAY} a day {precision:.3f}, average precision {average:.3f}"
        report(f"{name}, {MEASURED_FROM} to {END}", figure)
        return precision


def live_through(replay):
    first = min(replay.listings)
    for day in (first + timedelta(offset) for offset in range((END - first).days + 1)):
        replay.begin(day)
        if day == START:
            replay.train_first_model()
        elif day > START:
            replay.take_turn(day)
        if day >= MEASURED_FROM and replay.listings[day]:
            replay.score(day, {name: replay.scorer(name) for name in (CURATOR, "frozen")})
    gain = replay.report(CURATOR) - replay.report("frozen")
    report("Retraining's gain in precision", f"{gain:+.3f}", "above 0", gain > 0)


def weigh_the_budget(replay):
    """The memory of a turn as a whole process, and the precision that sampling costs."""
    child = measure(replay.bot.command("retrain", CURATOR, "--dry-run"))
    report(f"One more turn ({child.out.strip()})", child, "under 400 MB", child.megabytes < 400)
    scorers = {
        "trained once, within the budget": replay.trained_once(),
        "trained once, on every paper": replay.trained_once(10**6),
    }
    for day, listing in replay.listings.items():
        if day >= MEASURED_FROM and listing:
            replay.score(day, scorers)
    for name in scorers:
        replay.report(name)


def main():
    with scratch() as folder:
        replay = Replay(folder / "bot")
        live_through(replay)
        weigh_the_budget(replay)


if __name__ == "__main__":
    main()
