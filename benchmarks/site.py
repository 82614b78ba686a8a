"""A year's site: the first build, a day's refresh, and the weight of the front page."""

from dataclasses import replace
from datetime import date
from itertools import groupby

from benchmarks.inputs import bots_on
from benchmarks.measure import measure, report
from brundage.domain import Pick, Verdict
from brundage.store.picks import save_picks
from tests.support.papers import generate_papers, weekdays
from tests.support.stored_editions import make_day, make_week, store_editions

YEAR = 261
REFRESHES = 3
VERDICTS = [Verdict.PASSED] * 10 + [Verdict.BELOW_THRESHOLD] * 10
# Real abstracts hold TeX, which takes time to turn into text.
TEX = r" It is \textbf{3$\times$} as fast, in $O(n \log n)$ steps, for $\epsilon \leq 0.1$."


def fill(bot, days):
    """Store the papers, the curator's picks and the buzzwords, and return each day's edition."""
    papers = [
        replace(paper, abstract=paper.abstract + TEX) if number % 3 == 0 else paper
        for number, paper in enumerate(generate_papers(days, 100))
    ]
    bot.store(papers)
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "daily-papers", [Pick(paper.id, paper.day) for paper in papers[::4]])
    listings = {day: list(run) for day, run in groupby(papers, lambda paper: paper.day)}
    terms = [f"term {number}" for number in range(8)]
    mondays = (day for day in days if day.weekday() == 0)
    store_editions(bot, *(make_week(day, listings[day][:3], terms) for day in mondays))
    return [make_day(listing[: len(VERDICTS)], VERDICTS) for listing in listings.values()]


def main():
    with bots_on("SQLite") as new_bot:
        bot = new_bot("site")
        site = bot.folder / "public"
        editions = fill(bot, weekdays(date(2025, 1, 1), YEAR + REFRESHES))
        store_editions(bot, *editions[:YEAR])
        first = measure(bot.command("site", site))
        report(f"`site`: a year ({YEAR} editions)", first, "under 10 s", first.seconds < 10)

        refreshes = []
        for edition in editions[YEAR:]:
            store_editions(bot, edition)
            refreshes.append(measure(bot.command("site", site)))
        median = sorted(refreshes, key=lambda run: run.seconds)[REFRESHES // 2]
        report("`site`: a day's refresh after a year", median, "under 1 s", median.seconds < 1)

        loaded = ("index.html", "assets/style.css", "assets/icon.svg")
        size = sum((site / path).stat().st_size for path in loaded) / 1000
        report("The front page, with all it loads", f"{size:.0f} KB", "under 150 KB", size < 150)


if __name__ == "__main__":
    main()
