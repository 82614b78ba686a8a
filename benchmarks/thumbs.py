"""What thumbs do for a feed that is not trained on them: the shipped model's, and a topic's.

Each day the reader is shown five papers. They like those that a real curator picked, and one more
from the next 55; they reject two of the others. The figure is the picks among the papers shown.
The steering's constants were chosen on July to October 2025, before these days.
"""

import re
from itertools import groupby

import numpy as np

from benchmarks.inputs import bots_on
from benchmarks.measure import report
from brundage.editions.judge import Judges
from brundage.picks.thumbs import give_thumbs
from brundage.scoring.batch import Batch
from tests.support.needs import shared_file, shared_records
from tests.support.papers import paper_from_record

SHOWN, READ, REJECTED = 5, 60, 2
FIRST, LAST = "2026-01-05", "2026-02-27"
# The curator, and the feed that the reader starts from.
READERS = [
    ("dair-ai", {}),
    ("ainews", {}),
    ("humanoid", {}),
    ("dair-ai", {"topic": {"keywords": ["language model", "agents", "reasoning"]}}),
    ("humanoid", {"topic": {"keywords": ["robot"]}}),
]


def picks_shown(bot, days, picked, gives_thumbs):
    found = 0
    with bot.context() as context:
        judges = Judges(context)
        for batch in days:
            order = np.argsort(-judges.of("main").scorer.scores(batch))[:READ]
            papers = [batch.papers[row] for row in order]
            shown, further = [p.id for p in papers[:SHOWN]], [p.id for p in papers[SHOWN:]]
            liked = [paper_id for paper_id in shown if paper_id in picked]
            found += len(liked)
            if gives_thumbs:
                bot.store(papers)
                give_thumbs(context, "main", liked + [i for i in further if i in picked][:1], True)
                give_thumbs(
                    context, "main", [i for i in shown if i not in picked][:REJECTED], False
                )
    return found


def main():
    records = (r for r in shared_records("papers-2026.jsonl.gz") if FIRST <= r["date"] <= LAST)
    by_day = groupby(map(paper_from_record, records), lambda paper: paper.day)
    days = [Batch(list(papers)) for _, papers in by_day]
    with bots_on("SQLite") as new_bot:
        for number, (curator, feed) in enumerate(READERS):
            picked = set(
                re.findall(r"\d{4}\.\d{5}", shared_file(f"picks/{curator}.csv").read_text())
            )
            bot = new_bot(f"thumbs{number}")
            bot.configure(feeds={"main": feed})
            without, steered = (picks_shown(bot, days, picked, thumbs) for thumbs in (False, True))
            start = "a topic" if feed else "the shipped model"
            report(
                f"Thumbs of {curator} on {start}", f"{without} picks shown, and {steered} with them"
            )


if __name__ == "__main__":
    main()
