"""Generated papers, for tests and benchmarks that must run without the shared data."""

import gzip
import json
import random
from datetime import date, timedelta
from itertools import accumulate, count, product

from brundage.domain import Paper

# A paper on the first subject has a code link too, so a curator of those is easy to learn.
SUBJECTS = {
    "cs.CL": "language model reasoning agents benchmark reinforcement learning llm tokens",
    "cs.CV": "image segmentation detection camera depth pixels tracking scene medical",
    "cs.LG": "kernel regression bounds convex gradient tabular federated clustering graph",
    "cs.AI": "planning logic ontology search constraints argumentation causal games ethics",
}
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprtvz", "aeiou")]
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)][::7]
random.Random(0).shuffle(WORDS)
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(WORDS))))


def make_paper(id="2603.00001", day=date(2026, 3, 3), **fields):
    defaults = {
        "title": f"A Study of Paper {id}",
        "abstract": "We study a thing and report what we found.",
        "authors": ("First Author", "Second Author"),
        "categories": ("cs.LG",),
    }
    return Paper(id, day, **defaults | fields)


def weekdays(first, number):
    days = (first + timedelta(offset) for offset in count())
    return [
        day for day, _ in zip((d for d in days if d.weekday() < 5), range(number), strict=False)
    ]


def generate_papers(days, per_day, seed=0):
    """Ids grow with the days, as arXiv's do, and leave gaps for a test's own papers."""
    rng, month, number = random.Random(seed), None, 0
    for day in days:
        if month != (month := f"{day:%y%m}"):
            number = 0
        for _ in range(per_day):
            number += 2 if per_day <= 2000 else 1
            yield _paper(rng, f"{month}.{number:05}", day)


def _paper(rng, paper_id, day):
    category = rng.choices(list(SUBJECTS), (1, 3, 3, 3))[0]

    def words(common, special):
        chosen = rng.choices(WORDS, cum_weights=_ZIPF, k=common)
        chosen += rng.choices(SUBJECTS[category].split(), k=special)
        rng.shuffle(chosen)
        return " ".join(chosen)

    names = rng.choices(WORDS, k=2 * rng.randint(1, 8))
    return Paper(
        paper_id,
        day,
        title=words(6, 3).title(),
        abstract=words(140, 20).capitalize() + ".",
        authors=tuple(f"{a} {b}".title() for a, b in zip(names[::2], names[1::2], strict=True)),
        categories=(category,),
        comments=f"Code: https://github.com/example/{names[0]}" if category == "cs.CL" else "",
    )


def paper_from_record(record):
    return Paper(
        record["id"],
        date.fromisoformat(record["date"]),
        record["title"],
        record.get("abstract", ""),
        tuple(record.get("authors", ())),
        tuple(record.get("categories", ())),
        record.get("comments", ""),
    )


def write_papers(path, papers):
    """Write the JSON Lines form that `import` and `score` read."""
    fields = ("title", "abstract", "authors", "categories", "comments")
    with gzip.open(path, "wt", compresslevel=1) if path.suffix == ".gz" else path.open("w") as file:
        for paper in papers:
            record = {"id": paper.id, "date": paper.day.isoformat()}
            print(json.dumps(record | {name: getattr(paper, name) for name in fields}), file=file)
    return path
