"""A generated curator with a taste that can be learnt, but not perfectly."""

import random
from datetime import date
from functools import cache

from brundage.domain import Pick
from brundage.store.picks import save_picks
from tests.support.papers import generate_papers, weekdays

DAYS = weekdays(date(2026, 1, 5), 30)
EARLIER_DAYS, LATER_DAYS = DAYS[:20], DAYS[20:]
PAPERS_A_DAY = 40


@cache
def _all_papers():
    return list(generate_papers(DAYS, PAPERS_A_DAY))


def papers_of(days):
    return [paper for paper in _all_papers() if paper.day in days]


def is_picked(paper):
    chance = {"cs.CL": 0.85, "cs.AI": 0.2}.get(paper.categories[0], 0.02)
    return random.Random(paper.id).random() < chance


def store_days(bot, days, *, picks=True, curator="me"):
    """Store the papers of these days, and the curator's picks among them. Return the papers."""
    papers = papers_of(days)
    bot.store(papers)
    if picks:
        with bot.context() as context, context.db.write() as tx:
            save_picks(tx, curator, [Pick(p.id, p.day) for p in papers if is_picked(p)])
    return papers


def train(bot, name="me", kind="logistic"):
    return bot.run("train", name, "--kind", kind, "--no-fetch")


def scores_of(bot, name, file):
    rows = (line.split(",") for line in bot.run("score", name, file).out.splitlines()[1:])
    return {paper_id: float(score) for paper_id, score in rows}
