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
    "daily-papers-hits": 0.38,
    "daily-papers": 0.505,
    "dair-ai": 0.09,
    "ainews": 0.045,
    "rosinality": 0.225,
    "rosinality-20": 0.15,
    "humanoid-20": 0.65,
    "lm-security-20": 0.53,
    "astronomer-20": 0.055,
    "brundage": 0.87,
    "brundage-random": 0.68,
}
MOST_CALIBRATION_ERROR = 0.02
_CALIBRATED = ("daily-papers-hits", "daily-papers")
_COLUMNS = ("Task", "2017 logistic", "Best peer", "Ours", "Ten a day", "Training")


def row(label, task, training):
    figures = task.judge()
    ours = figures.pop(OURS)
    best = max(peer["AP"] for peer in figures.values())
    cells = [f"{value:.3f}" for value in (figures["article_logistic"]["AP"], best, ours["AP"])]
    # A random tenth has too few papers a day.
    cells.append("" if "random" in label else f"{ours['P@10/day']:.3f}")
    cells.append(f"{training.cpu_seconds:.0f} s, {training.megabytes:.0f} MB")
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

    def variation(label, *options, **env):
        row(f"`{task.name}`, {label}", task, task.train_and_score(*options, **env)[0])

    if task.name == "rosinality-20":
        task.run("picks", "add", "community", "prior-picks.csv", "--no-fetch")
        task.run("train", "community", "--prior", "none", "--no-fetch")
        variation("with a prior", "--prior", "community")
    if task.name == "daily-papers":
        variation("without authors", "--prior", "none", BRUNDAGE_TRAINING__USE_AUTHORS="false")
        variation("kind `logistic`", "--kind", "logistic")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(FLOORS))
    parser.add_argument("--kind", help="another kind than the default; it has no floors")
    asked = parser.parse_args()
    print("|", " | ".join(_COLUMNS), "|\n" + "|---" * len(_COLUMNS) + "|")
    missed, errors = [], {}
    for name in asked.tasks:
        with tempfile.TemporaryDirectory() as folder:
            task = Task(name, Path(folder))
            kind = ("--kind", asked.kind) if asked.kind else ()
            precision = row(f"`{name}`", task, task.train_and_score("--prior", "none", *kind)[0])
            if name in _CALIBRATED:
                errors[name] = calibration_error(task)
            if not asked.kind:
                missed += [name] * (precision < FLOORS[name])
                variations(task)
    for name, error in errors.items():
        print(f"\nExpected calibration error on `{name}`: {error:.3f}")
        missed += ["calibration"] * bool(error >= MOST_CALIBRATION_ERROR and not asked.kind)
    if missed:
        raise SystemExit(f"Under the floor: {', '.join(missed)}")


if __name__ == "__main__":
    main()
