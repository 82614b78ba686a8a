"""Each command with 30,000, 300,000 and 3 million generated papers stored."""

import argparse
import sys
from datetime import timedelta
from itertools import pairwise

from benchmarks.inputs import LAST_DAY, archive, bots_on, scratch
from benchmarks.measure import measure, report
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.papers import generate_papers, weekdays, write_papers

NEW_DAYS = weekdays(LAST_DAY + timedelta(days=3), 5)
NEW_PAPERS = list(generate_papers(NEW_DAYS, 1500, seed=2))
PICKED = [paper.id for paper in NEW_PAPERS if paper.categories == ("cs.CL",)]

# These may take twelve times as long with ten times the papers.
GROWING = {
    "trends": ("trends",),
    "imagine": ("imagine", "--seed", "1"),
    "backup": ("backup", "{folder}/backup"),
}
# Nothing in these depends on the size of the archive.
STEADY = {
    "status": ("status",),
    "explain": ("explain", PICKED[-1]),
    "weekly": ("weekly", "--dry-run", "--date", NEW_DAYS[0]),
    "tune": ("tune",),
    "picks add": ("picks", "add", "me", "--no-fetch", *PICKED),
    "picks list": ("picks", "list", "me"),
    "train": ("train", "me", "--no-fetch"),
    "models list": ("models", "list"),
    "outbox list": ("outbox", "list"),
    "site": ("site", "{folder}/site"),
    "migrate": ("migrate",),
}
BOUNDED = ("daily", "status", "explain")


def run(bot, arguments, **options):
    filled = (str(argument).format(folder=bot.folder) for argument in arguments)
    return measure(bot.command(*filled), **options)


def daily_runs(bots):
    """The fastest of five days. The bots take turns, so that they meet the same machine."""
    runs = {bot: [] for bot in bots}
    clock = bots[0].clock
    with FakeArxiv(clock, NEW_PAPERS) as arxiv:
        for day in NEW_DAYS:
            clock.time = announced_at(day)
            for bot in bots:
                arxiv.serve(bot)
                runs[bot].append(run(bot, ["daily"]))
    return [min(days[2:], key=lambda day: day.seconds) for days in runs.values()]


def compare(work, database, runs):
    figure = "; ".join(f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in runs)
    if work in BOUNDED:
        ratio, most = runs[-1].seconds / runs[0].seconds, 1.5
    else:
        ratio, most = max(b.seconds / a.seconds for a, b in pairwise(runs)), 12
    report(f"`{work}`, {database}", f"{figure}: {ratio:.1f}×", f"{most}×", ratio <= most)


def measure_all(database, files, sizes):
    with bots_on(database) as new_bot:
        bots = [new_bot(str(size)) for size in sizes]
        imports = [run(bot, ["import", file]) for bot, file in zip(bots, files, strict=True)]
        compare("import", database, imports)
        rate = sizes[-1] / imports[-1].seconds
        report(
            f"`import` of {sizes[-1]:,}, {database}", f"{rate:,.0f} a second", "5,000", rate >= 5000
        )
        compare("daily", database, daily_runs(bots))
        for work, arguments in (STEADY | GROWING).items():
            repeat = 5 if work in BOUNDED else 1
            compare(work, database, [run(bot, arguments, repeat=repeat) for bot in bots])
        restores = [
            run(new_bot(f"{bot.folder.name}-restored"), ["restore", bot.folder / "backup"])
            for bot in bots
        ]
        compare("restore", database, restores)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30_000, 300_000, 3_000_000])
    parser.add_argument("--databases", nargs="+", default=["SQLite", "Postgres"])
    options = parser.parse_args(arguments)
    with scratch() as folder:
        files = [write_papers(folder / f"{size}.jsonl", archive(size)) for size in options.sizes]
        for database in options.databases:
            measure_all(database, files, options.sizes)


if __name__ == "__main__":
    main(sys.argv[1:])
