"""`evaluate`, `tune` and the CNN, with some generated papers and with ten times as many."""

from importlib.util import find_spec

from benchmarks.inputs import LAST_DAY, bots_on
from benchmarks.measure import measure, report
from tests.support.curated import is_picked
from tests.support.papers import generate_papers, weekdays

DAYS = weekdays(LAST_DAY.replace(day=4), 20)
PAPERS_A_DAY = (75, 750)
WORK = {
    "`evaluate`, with a refit and the 2017 recipe": ("evaluate", "me"),
    "`tune`": ("tune", "--papers-a-day", "6"),
}
CNN_WORK = {
    "`train --kind cnn`": ("train", "me", "--kind", "cnn", "--no-fetch"),
    "`daily` on a CNN": ("daily", "--no-poll", "--dry-run", "--date", DAYS[-1]),
}


def prepared(bot, papers_a_day):
    papers = list(generate_papers(DAYS, papers_a_day))
    bot.configure(feeds={"main": {"model": "me"}})
    bot.clock.time = bot.clock.time.replace(month=7)
    bot.store(papers)
    bot.run("picks", "add", "me", "--no-fetch", *(paper.id for paper in filter(is_picked, papers)))
    bot.run("train", "me", "--kind", "logistic", "--no-fetch")
    return bot


def main():
    sizes = " and ".join(f"{len(DAYS) * size:,}" for size in PAPERS_A_DAY)
    with bots_on("SQLite") as new_bot:
        bots = [prepared(new_bot(str(size)), size) for size in PAPERS_A_DAY]
        for work, arguments in (WORK | (CNN_WORK if find_spec("keras") else {})).items():
            small, large = (measure(bot.command(*arguments)) for bot in bots)
            ratio = large.seconds / small.seconds
            report(f"{work}, {sizes} papers", f"{small}; {large}: {ratio:.1f}×", "12×", ratio <= 12)


if __name__ == "__main__":
    main()
