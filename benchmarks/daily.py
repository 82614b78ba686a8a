"""`daily` on a usual day and on ten times that, polling a fake arXiv that answers at once."""

from datetime import timedelta

from benchmarks.inputs import LAST_DAY, bots_on
from benchmarks.measure import measure, report
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.papers import generate_papers, weekdays


def one_day(bot, size):
    """The third of three such days, so that the poll's overlap is as full as in daily use."""
    days = weekdays(LAST_DAY - timedelta(days=2), 3)
    with FakeArxiv(bot.clock, generate_papers(days, size)) as arxiv:
        arxiv.serve(bot)
        bot.clock.time = announced_at(days[1])
        measure(bot.command("daily"))
        bot.clock.time = announced_at(days[2])
        run = measure(bot.command("daily"))
    assert f"{size:,} new papers" in run.out
    return run


def main():
    for database in ("SQLite", "Postgres"):
        with bots_on(database) as new_bot:
            usual, large = (one_day(new_bot(str(size)), size) for size in (1_500, 15_000))
            met = usual.seconds < 5 and usual.megabytes < 300
            report(f"`daily`, 1,500 papers, {database}", usual, "5 s, 300 MB", met)
            ratio = large.seconds / usual.seconds
            report(
                f"`daily`, 15,000 papers, {database}", f"{large}: {ratio:.1f}×", "12×", ratio <= 12
            )
    with bots_on("SQLite") as new_bot:
        bot = new_bot("start")
        run = measure(bot.command("--help"), repeat=5)
        report("`--help`", run, "0.3 s", run.seconds < 0.3)
        report("`demo`", measure(bot.command("demo", "--site", bot.folder / "site")))


if __name__ == "__main__":
    main()
