"""The private reading page through the real `serve`, with a year of papers and thumbs stored."""

import time
from dataclasses import replace
from datetime import date
from itertools import groupby
from statistics import median

import psutil
import requests

from benchmarks.inputs import bots_on
from benchmarks.measure import report
from benchmarks.site import TEX, VERDICTS, YEAR
from brundage.domain import Pick
from brundage.store.picks import save_picks
from brundage.store.reading import Mute, add_mute, save_ranking
from tests.support.papers import generate_papers, weekdays
from tests.support.service import serving
from tests.support.stored_editions import make_day, store_editions

PAPERS_A_DAY, THUMBS_A_DAY, MUTES = 500, 8, 50
DAYS = weekdays(date(2025, 1, 1), YEAR)


def fill(bot):
    for day, run in groupby(generate_papers(DAYS, PAPERS_A_DAY), lambda paper: paper.day):
        papers = list(run)
        papers[::3] = [replace(paper, abstract=paper.abstract + TEX) for paper in papers[::3]]
        bot.store(papers)
        store_editions(bot, make_day(papers[: len(VERDICTS)], VERDICTS))
        thumbs = [Pick(papers[row].id, day, row % 2 == 0) for row in range(THUMBS_A_DAY)]
        with bot.context() as context, context.db.write() as tx:
            save_ranking(tx, "main", day, [paper.id for paper in papers])
            save_picks(tx, "main.thumbs", thumbs)
    with bot.context() as context, context.db.write() as tx:
        for number, paper in enumerate(papers[-MUTES:]):
            add_mute(
                tx,
                "main",
                Mute("author", paper.authors[0]) if number % 2 else Mute("phrase", paper.title),
            )
    return papers[-1].id


def time_requests(name, service, links, form=None):
    server, times = psutil.Process(service.popen.pid), []
    cpu_before = sum(server.cpu_times()[:2])
    for link in links:
        start = time.perf_counter()
        reply = requests.request("POST" if form else "GET", link, data=form, allow_redirects=False)
        reply.raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
    cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu_before) / len(links)
    figure = f"{median(times):.0f} ms (slowest {max(times):.0f}; {cpu:.0f} ms of CPU)"
    report(f"Reading page after a year: {name}", figure, "under 200 ms", median(times) < 200)


def main():
    with bots_on("SQLite") as new_bot:
        bot = new_bot("reading")
        bot.configure(
            feeds={"main": {"weekly": False}}, curators={"daily-papers": {"daily_papers": False}}
        )
        thumb = {"thumb": "more", "paper": fill(bot)}
        with serving(bot) as service:
            service.wait_until(lambda: "daily" in service.jobs_run(), seconds=600)
            link = bot.run("read").out.strip()
            # Other papers each time, so that no cache helps.
            pages = {
                "a day": [f"?day={day}" for day in DAYS[::13]],
                "its last papers": [f"?day={day}&from=470" for day in DAYS[::13]],
                "what was liked": [f"?view=liked&from={start}" for start in range(0, 600, 30)],
                "earlier days": ["?view=days"] * 5,
                "BibTeX of all that was liked": ["?view=bibtex"] * 5,
            }
            for name, queries in pages.items():
                time_requests(name, service, [link + query for query in queries])
            time_requests("a thumb", service, [link] * 5, thumb)


if __name__ == "__main__":
    main()
