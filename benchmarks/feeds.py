"""A day with twenty feeds against a day with one. Every feed fills a thread of ten."""

from datetime import timedelta
from itertools import cycle

from benchmarks.inputs import LAST_DAY, bots_on
from benchmarks.measure import measure, report
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.papers import SUBJECTS, generate_papers, weekdays

PAPERS_A_DAY = 1500
DAYS = weekdays(LAST_DAY - timedelta(days=4), 5)


def topic_feeds(number, papers):
    for place, words in zip(range(number), cycle(SUBJECTS.values())):
        examples = [paper.id for paper in papers[5 * place : 5 * place + 5]]
        topic = {"keywords": words.split()[place // 4 :][:3], "examples": examples}
        yield {"topic": topic, "threshold": 0}


def model_feeds(number):
    for _, model in zip(range(number), cycle(("daily-papers", "brundage-2017"))):
        yield {"model": model, "threshold": 0}


def best_day(bot, feeds, papers):
    """The quickest of the days after the first run: poll, score, select and post."""
    bot.configure(feeds={f"feed-{place}": feed for place, feed in enumerate(feeds)})
    runs = []
    with FakeArxiv(bot.clock, papers) as arxiv:
        arxiv.serve(bot)
        for day in DAYS[1:]:
            bot.clock.time = announced_at(day)
            runs.append(measure(bot.command("daily", "--json")))
    assert all(len(run.out.splitlines()) == 10 * len(feeds) for run in runs)
    return min(runs[1:], key=lambda run: run.seconds)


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


if __name__ == "__main__":
    main()
