"""Topic feeds against a keyword filter, on categories that they are not shown: `make topics`.

No setting was chosen on these categories or these months.
"""

import random
import re
from dataclasses import replace
from datetime import date
from statistics import fmean

import numpy as np

from benchmarks.inputs import scratch
from brundage.editions.topics import topic_scorer
from brundage.scoring.batch import Batch
from brundage_training.validation import average_precision
from tests.support.bot import Bot
from tests.support.needs import shared_records
from tests.support.papers import paper_from_record

KEYWORDS = {
    "cs.RO": ["robot", "manipulation", "locomotion"],
    "cs.CR": ["security", "privacy", "attack"],
    "cs.IR": ["retrieval", "recommendation", "search"],
    "eess.AS": ["speech", "audio", "speaker"],
    "q-bio.BM": ["protein", "molecule", "drug"],
    "cs.SE": ["software", "code generation", "bug"],
    "cs.HC": ["user study", "interaction", "interface"],
    "cs.DB": ["database", "SQL", "query optimization"],
    "quant-ph": ["quantum", "qubit", "entanglement"],
}
MEASURED_FROM = date(2026, 3, 1)
EXAMPLES = 5


def measure_category(bot, category, earlier, later, draws):
    """The means over several draws of examples. `later` is a batch and its categories."""
    batch, categories = later
    wanted = np.array([category in listed for listed in categories])
    days = np.array([paper.day for paper in batch.papers])
    pattern = re.compile(rf"\b(?:{'|'.join(KEYWORDS[category])})", re.IGNORECASE)
    matches = np.array([bool(pattern.search(f"{p.title} {p.abstract}")) for p in batch.papers])
    ones, rows = np.ones(len(wanted)), []
    for seed in range(draws):
        examples = random.Random(seed).sample(
            [p for p in earlier if category in p.categories], EXAMPLES
        )
        bot.store(replace(paper, categories=()) for paper in examples)
        topic = {"keywords": KEYWORDS[category], "examples": [paper.id for paper in examples]}
        bot.configure(feeds={"hidden": {"topic": topic}})
        with bot.context() as context:
            scores = topic_scorer(context, "hidden").scores(batch)
        passing = scores >= 0.5
        rows.append(
            {
                "topic": average_precision(wanted, scores, ones),
                "filter": average_precision(wanted, matches * 1.0, ones),
                "precision": wanted[passing].mean(),
                "recall": passing[wanted].mean(),
                "others a day": (passing & ~wanted).sum() / len(set(days)),
            }
        )
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def measure_all(bot, categories, draws):
    papers = list(map(paper_from_record, shared_records("papers-2026.jsonl.gz")))
    earlier = [paper for paper in papers if paper.day < MEASURED_FROM]
    later = papers[len(earlier) :]
    blind = Batch([replace(paper, categories=(), comments="") for paper in later])
    listed = [paper.categories for paper in later]
    return {c: measure_category(bot, c, earlier, (blind, listed), draws) for c in categories}


def main():
    with scratch() as folder:
        results = measure_all(Bot(folder), KEYWORDS, draws=5)
    columns = list(results["cs.RO"])
    for count in (5, len(KEYWORDS)):
        rows = list(results.values())[:count]
        results[f"mean of the first {count}"] = {c: fmean(r[c] for r in rows) for c in columns}
    print("| category |", " | ".join(columns), "| topic / filter |")
    for name, row in results.items():
        figures = " | ".join(f"{row[column]:.3f}" for column in columns)
        print(f"| {name} | {figures} | {row['topic'] / row['filter']:.2f} |")


if __name__ == "__main__":
    main()
