"""`picks add` on small and large reading lists, and matching titles in a large store."""

import json
from datetime import date

from benchmarks.inputs import scratch
from benchmarks.measure import measure, report
from tests.support.bot import Bot
from tests.support.papers import generate_papers, make_paper, weekdays

SMALL, LARGE = 2_000, 20_000
STORED_PAPERS = 100_000


def bibtex(papers):
    return "".join(
        f"@misc{{k{p.id},\n title = {{{p.title}}},\n abstract = {{{p.abstract}}},\n"
        f" eprint = {{{p.id}}},\n urldate = {{{p.day}}},\n}}\n"
        for p in papers
    )


def zotero(papers):
    rows = (f'preprint,{p.title},{p.url},"{p.abstract}",{p.day}\n' for p in papers)
    return "Item Type,Title,Url,Abstract Note,Date Added\n" + "".join(rows)


def x_archive(papers):
    posts = [
        {
            "full_text": p.abstract[:280],
            "created_at": f"{p.day:%a %b %d} 12:00:00 +0000 {p.day:%Y}",
            "entities": {"urls": [{"expanded_url": p.url}]},
        }
        for p in papers
    ]
    return "window.YTD.tweets.part0 = " + json.dumps([{"tweet": post} for post in posts])


def add(bot, curator, text, name):
    path = bot.folder / name
    path.write_text(text)
    return measure(bot.command("picks", "add", curator, path, "--no-fetch"))


def main():
    papers = list(generate_papers(weekdays(date(2025, 1, 6), LARGE // 200), 200))
    with scratch() as folder:
        bot = Bot(folder)
        bot.run("migrate")
        for name, write in {"a.bib": bibtex, "a.csv": zotero, "tweets.js": x_archive}.items():
            small, large = (
                add(bot, f"{write.__name__}{size}", write(papers[:size]), name)
                for size in (SMALL, LARGE)
            )
            assert f"{LARGE:,} added" in large.out
            report(f"`picks add`, {name} of {SMALL:,} entries", small)
            linear = large.seconds <= 12 * small.seconds
            report(f"`picks add`, {name} of {LARGE:,} entries", large, "at most 12×", linear)
        others = (make_paper(f"2601.{number:05}") for number in range(STORED_PAPERS - LARGE))
        bot.store([*papers, *others])
        titles = add(bot, "titles", "\n".join(p.title for p in papers[:SMALL]), "titles.txt")
        assert f"{SMALL:,} matched by title" in titles.out
        report(f"`picks add`, {SMALL:,} titles among {STORED_PAPERS:,} papers", titles)


if __name__ == "__main__":
    main()
