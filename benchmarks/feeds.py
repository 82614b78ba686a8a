"""A day with twenty feeds against a day with one. Every feed fills a thread of ten."""

import random
import re
import shutil
from dataclasses import replace
from datetime import timedelta
from itertools import cycle

from benchmarks.inputs import LAST_DAY, bots_on
from benchmarks.measure import measure, report
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.needs import SHARED_DATA, shared_file, shared_records
from tests.support.papers import SUBJECTS, generate_papers, paper_from_record, weekdays

PAPERS_A_DAY = 1500
DAYS = weekdays(LAST_DAY - timedelta(days=4), 5)


def topic_feeds(number, papers):
    for index, words in zip(range(number), cycle(SUBJECTS.values())):
        examples = [paper.id for paper in papers[5 * index : 5 * index + 5]]
        topic = {"keywords": words.split()[index // 4 :][:3], "examples": examples}
        yield {"topic": topic, "threshold": 0}


def model_feeds(number):
    for _, model in zip(range(number), cycle(("daily-papers", "brundage-2017"))):
        yield {"model": model, "threshold": 0}


def best_day(bot, feeds, papers):
    """The quickest of the days after the first run: poll, score, select and post."""
    bot.configure(feeds={f"feed-{index}": feed for index, feed in enumerate(feeds)})
    runs = []
    with FakeArxiv(bot.clock, papers) as arxiv:
        arxiv.serve(bot)
        for day in DAYS[1:]:
            bot.clock.time = announced_at(day)
            runs.append(measure(bot.command("daily", "--json")))
    assert all(len(run.out.splitlines()) == 10 * len(feeds) for run in runs)
    return min(runs[1:], key=lambda run: run.seconds)


def personal_models(bot, number):
    """Each is trained as a user would, on twenty real picks of its own from one of three lists."""
    bot.run("import", shared_file("papers-2025.jsonl.gz"))
    stored = {record["id"] for record in shared_records("papers-2025.jsonl.gz")}
    for index, name in zip(range(number), cycle(("rosinality", "lm-security", "dair-ai"))):
        listed = re.findall(r"\d{4}\.\d{5}", shared_file(f"picks/{name}.csv").read_text())
        picks = random.Random(index).sample(sorted(stored.intersection(listed)), 20)
        bot.run("picks", "add", f"reader-{index}", *picks, "--no-fetch")
        bot.run("train", f"reader-{index}", "--no-fetch")
        yield {"model": f"reader-{index}", "papers_a_day": 10}


def twenty_readers(papers):
    """Real texts under the generated ids and days, so that the models know their words."""
    real = map(paper_from_record, shared_records("papers-2026.jsonl.gz"))
    papers = [replace(text, id=p.id, day=p.day) for p, text in zip(papers, real, strict=False)]
    with bots_on("SQLite") as new_bot:
        bots = new_bot("one"), new_bot("twenty")
        feeds = list(personal_models(bots[1], 20))
        shutil.copytree(bots[1].folder / "data", bots[0].folder / "data")
        one, many = best_day(bots[0], feeds[:1], papers), best_day(bots[1], feeds, papers)
    ratio = many.seconds / one.seconds
    work = f"`daily`, {PAPERS_A_DAY:,} papers, 20 feeds on 20 personal models, beside one"
    report(work, f"{many} against {one}: {ratio:.2f}×", "3×", ratio <= 3)


def main():
    papers = list(generate_papers(DAYS, PAPERS_A_DAY))
    contests = {
        "10 model feeds and 10 topic feeds, beside one model feed": (
            [*model_feeds(1)],
            [*model_feeds(10), *topic_feeds(10, papers)],
        ),
        "20 topic feeds, beside one": ([*topic_feeds(1, papers)], [*topic_feeds(20, papers)]),
    }
    for name, setups in contests.items():
        with bots_on("SQLite") as new_bot:
            one, many = (best_day(new_bot(str(len(feeds))), feeds, papers) for feeds in setups)
        ratio = many.seconds / one.seconds
        figure = f"{many} against {one}: {ratio:.2f}×"
        report(f"`daily`, {PAPERS_A_DAY:,} papers, {name}", figure, "under 2×", ratio < 2)
    if SHARED_DATA.exists():
        twenty_readers(papers)


if __name__ == "__main__":
    main()
