"""The site after one year and after five: the first build, refreshes, and the pages' weight."""

import gzip
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby
from statistics import median

from benchmarks.inputs import bots_on
from benchmarks.measure import measure, report
from brundage.domain import Pick, TermState, Verdict
from brundage.store.picks import save_picks
from tests.support.papers import WORDS, generate_papers, weekdays
from tests.support.stored_editions import keep_curves, make_day, make_week, store_editions

YEAR = 260
LAST_MONDAY = date(2026, 1, 12)
REFRESHES = 5
VERDICTS = [Verdict.PASSED] * 10 + [Verdict.BELOW_THRESHOLD] * 10
PAPERS_A_DAY = 100
NEW_TERMS_A_WEEK, WEEKS_LISTED = 2, 5
# Real abstracts hold TeX, which takes time to turn into text.
TEX = r" It is \textbf{3$\times$} as fast, in $O(n \log n)$ steps, for $\epsilon \leq 0.1$."


class Archive:
    """A bot with some years of editions, and the listings of five more days to come."""

    def __init__(self, bot, years):
        self.bot, self.site = bot, bot.folder / "public"
        self.start = LAST_MONDAY - timedelta(weeks=52 * years)
        days = weekdays(self.start, YEAR * years + REFRESHES)
        papers = [
            replace(paper, abstract=paper.abstract + TEX) if number % 3 == 0 else paper
            for number, paper in enumerate(generate_papers(days, PAPERS_A_DAY))
        ]
        bot.store(papers)
        with bot.context() as context, context.db.write() as tx:
            save_picks(tx, "daily-papers", [Pick(paper.id, paper.day) for paper in papers[::4]])
        self.listings = {day: list(run) for day, run in groupby(papers, lambda paper: paper.day)}
        self.days_to_come, self.weeks = days[-REFRESHES:], 0
        for day in days[:-REFRESHES]:
            self.add_day(day)
        self.add_weeks(52 * years - REFRESHES)

    def add_day(self, day):
        self.bot.clock.time = datetime.combine(day, time(6), UTC)
        edition = make_day(self.listings[day][: len(VERDICTS)], VERDICTS)
        # Editions store each pick's sentence. Those of near misses are chosen for the site.
        picks = [replace(entry, summary=entry.paper.abstract[:200]) for entry in edition.chosen]
        store_editions(self.bot, replace(edition, entries=(*picks, *edition.entries[len(picks) :])))

    def add_weeks(self, number):
        for week in range(self.weeks, self.weeks + number):
            monday = self.start + timedelta(weeks=week)
            terms = WORDS[NEW_TERMS_A_WEEK * week :][: NEW_TERMS_A_WEEK * WEEKS_LISTED]
            store_editions(self.bot, make_week(monday, self.listings[monday][:3], terms))
        self.weeks += number
        followed = WORDS[: NEW_TERMS_A_WEEK * (self.weeks + WEEKS_LISTED)]
        curve = [week % 7 for week in range(self.weeks)]
        keep_curves(self.bot, self.start, dict.fromkeys(followed, (TermState.STEADY, curve)))

    def write(self):
        return measure(self.bot.command("site", self.site))

    def refresh_after_a_day(self):
        self.add_day(self.days_to_come.pop(0))
        return self.write()

    def refresh_after_a_week(self):
        self.add_weeks(1)
        return self.write()


def compare(work, refresh, one_year, five_years):
    """In turns, so that both meet the same load on the machine."""
    pairs = [(refresh(one_year), refresh(five_years)) for _ in range(REFRESHES)]
    short = sorted((first for first, _ in pairs), key=lambda run: run.seconds)[REFRESHES // 2]
    report(f"`site`: {work} after a year", short, "under 1 s", short.seconds < 1)
    ratio = median(second.seconds / first.seconds for first, second in pairs)
    of_cpu = median(second.cpu_seconds / first.cpu_seconds for first, second in pairs)
    figure = f"{ratio:.2f} times as long ({of_cpu:.2f} of CPU)"
    report(f"`site`: {work} after five years", figure, "1.5 times at most", ratio <= 1.5)


def main():
    with bots_on("SQLite") as new_bot:
        one_year, five_years = Archive(new_bot("one-year"), 1), Archive(new_bot("five-years"), 5)
        first = one_year.write()
        report(f"`site`: a year ({YEAR} editions)", first, "under 10 s", first.seconds < 10)
        report("`site`: five years", five_years.write())
        compare("a day's refresh", Archive.refresh_after_a_day, one_year, five_years)
        compare("a week's refresh", Archive.refresh_after_a_week, one_year, five_years)

        loaded = ("index.html", "assets/style.css", "assets/icon.svg")
        size = sum((one_year.site / path).stat().st_size for path in loaded) / 1000
        report("The front page, with all it loads", f"{size:.0f} KB", "under 150 KB", size < 150)
        indexes = [gzip.compress(file.read_bytes()) for file in one_year.site.rglob("*.js")]
        report("A year's search indexes, gzipped", f"{sum(map(len, indexes)) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
