"""Libraries without arXiv ids: how many titles are found, and how well other works teach."""

import csv
import gzip
import json
import random
import subprocess
import sys
from datetime import UTC, datetime, time

from benchmarks.inputs import scratch
from benchmarks.measure import report
from tests.support.bot import Bot
from tests.support.clock import FakeClock
from tests.support.fake_arxiv import FakeArxiv
from tests.support.papers import paper_from_record
from tests.support.picks import bibtex, recorded
from tests.support.yardstick import OURS, SCRIPT, figures_of

TASK = "humanoid-20"
TITLES = 25


def new_bot(folder, papers):
    return Bot(folder, clock=FakeClock(datetime.combine(papers[-1].day, time(12), UTC)))


def add(bot, on_arxiv, text):
    (path := bot.folder / "library.bib").write_text(text)
    with FakeArxiv(bot.clock, on_arxiv) as arxiv:
        arxiv.serve(bot)
        bot.run("picks", "add", "me", path)


def titles_found(folder, papers):
    bot, cited = new_bot(folder, papers), random.Random(0).sample(papers, TITLES)
    add(bot, papers, bibtex(cited))
    found, right = recorded(bot).keys(), {paper.id for paper in cited}
    figure = f"{len(found & right)} found, {len(found - right)} wrong"
    met = len(found) >= 23 and found <= right
    report(f"{TITLES} titles with authors", figure, "23 found, none wrong", met)


def average_precision(split, name, on_arxiv, text, stocked):
    bot = new_bot(split / name, on_arxiv)
    if stocked:
        bot.store(on_arxiv)
    add(bot, on_arxiv, text)
    bot.run("train", "me", "--no-fetch", "--prior", "none")
    (scores := bot.folder / "scores.csv").write_text(
        bot.run("score", "me", split / "test.jsonl.gz").out
    )
    return figures_of(TASK, scores)[OURS]["AP"]


def main():
    with scratch() as split:
        subprocess.run(
            [sys.executable, SCRIPT, "split", TASK, split], check=True, capture_output=True
        )
        with gzip.open(split / "train.jsonl.gz") as lines:
            papers = [paper_from_record(json.loads(line)) for line in lines]
        with (split / "picks.csv").open() as file:
            ids = {row["link"].rpartition("/")[2] for row in csv.DictReader(file)}
        liked = [paper for paper in papers if paper.id in ids]
        others = [paper for paper in papers if paper.id not in ids]
        titles_found(split / "titles", papers)
        for stocked, store in ((False, "an empty database"), (True, "every paper stored")):
            by_id = average_precision(
                split, f"ids-{stocked}", papers, bibtex(liked, ids=True), stocked
            )
            text = bibtex(liked, abstracts=True)
            by_text = average_precision(split, f"works-{stocked}", others, text, stocked)
            figure, met = f"{by_text:.3f} by text, {by_id:.3f} by id", by_text >= 0.9 * by_id
            report(f"Average precision on {TASK}, from {store}", figure, "within a tenth", met)


if __name__ == "__main__":
    main()
