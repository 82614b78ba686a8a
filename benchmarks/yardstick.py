"""`make yardstick`: the tables of docs/reference/models.md. It fails under any floor."""

import argparse
import csv
import re
import tempfile
from pathlib import Path

import numpy as np

from tests.support.needs import SHARED_DATA
from tests.support.yardstick import OURS, Task

# The least average precision that the default kind must reach.
FLOORS = {
    "daily-papers": 0.51,
    "dair-ai": 0.10,
    "rosinality": 0.25,
    "rosinality-20": 0.12,
    "brundage": 0.87,
    "brundage-random": 0.69,
}
MOST_CALIBRATION_ERROR = 0.02
_COLUMNS = ("Task", "2017 logistic", "2017 CNN", "Best peer", "Ours", "Ten a day", "Recall at 0.7")


def row(label, figures):
    ours = figures.pop(OURS)
    peers = (figures["article_logistic"], figures["article_cnn"])
    best = max(peer["AP"] for peer in figures.values())
    values = (
        *(peer["AP"] for peer in peers),
        best,
        ours["AP"],
        None if "random" in label else ours["P@10/day"],
        ours["R@P=.7"],
    )
    cells = ("" if value is None else f"{value:.3f}" for value in values)
    print("|", " | ".join((label, *cells)), "|", flush=True)
    return ours["AP"]


def calibration_error(task):
    """Over ten bins of equal width."""
    picked = set(re.findall(r"\d{4}\.\d{5}", (SHARED_DATA / "picks/daily-papers.csv").read_text()))
    with (task.folder / "scores.csv").open() as file:
        scores, liked = np.array(
            [(float(line["score"]), line["id"] in picked) for line in csv.DictReader(file)]
        ).T
    return np.abs(np.bincount((scores * 10).astype(int), scores - liked)).sum() / len(scores)


def variations(task):
    """What a prior, the authors and the blend are each worth."""
    if task.name == "rosinality-20":
        task.run("picks", "add", "community", "prior-picks.csv", "--no-fetch")
        task.run("train", "community", "--prior", "none", "--no-fetch")
        task.train_and_score("--prior", "community")
        row(f"`{task.name}`, with a prior", task.judge())
    if task.name == "daily-papers":
        task.train_and_score("--prior", "none", BRUNDAGE_TRAINING__USE_AUTHORS="false")
        row(f"`{task.name}`, without authors", task.judge())
        task.train_and_score("--kind", "logistic")
        row(f"`{task.name}`, kind `logistic`", task.judge())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(FLOORS))
    parser.add_argument("--kind", help="another kind than the default; it has no floors")
    asked = parser.parse_args()
    print("|", " | ".join(_COLUMNS), "|\n" + "|---" * len(_COLUMNS) + "|")
    missed, error = [], None
    for name in asked.tasks:
        with tempfile.TemporaryDirectory() as folder:
            task = Task(name, Path(folder))
            task.train_and_score("--prior", "none", *(("--kind", asked.kind) if asked.kind else ()))
            precision = row(f"`{name}`", task.judge())
            error = calibration_error(task) if name == "daily-papers" else error
            if not asked.kind:
                missed += [name] * (precision < FLOORS[name])
                variations(task)
    if error is not None:
        print(f"\nExpected calibration error on `daily-papers`: {error:.3f}")
        missed += ["calibration"] * bool(error >= MOST_CALIBRATION_ERROR and not asked.kind)
    if missed:
        raise SystemExit(f"Under the floor: {', '.join(missed)}")


if __name__ == "__main__":
    main()
