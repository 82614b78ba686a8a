"""Fixtures: a bot that polls a fake arXiv."""

from datetime import date, timedelta

import pytest

from brundage.store.editions import find_editions
from brundage.store.papers import papers_between
from brundage.store.state import runs
from tests.support.fake_arxiv import FakeArxiv, announced_at
from tests.support.papers import generate_papers, weekdays


class World:
    """A bot, and the arXiv that it polls."""

    def __init__(self, bot, arxiv):
        self.bot, self.arxiv = bot, arxiv
        arxiv.serve(bot)

    def daily(self, day, *options, expect=0):
        """Run `daily` an hour after the listing of `day` is due, or later if that has passed."""
        clock = self.bot.clock
        clock.time = max(announced_at(day) + timedelta(hours=1), clock.time + timedelta(minutes=1))
        return self.bot.run("daily", "--json", *options, expect=expect)

    def _read(self, query):
        with self.bot.context() as context, context.db.read() as tx:
            return query(tx)

    @property
    def editions(self):
        return [stored.edition for stored in reversed(self._read(find_editions))]

    @property
    def papers(self):
        return self._read(lambda tx: {paper.id: paper for paper in papers_between(tx)})

    @property
    def outcome(self):
        return self._read(runs)["poll"].outcome


@pytest.fixture
def empty_world(any_bot):
    any_bot.clock.time = announced_at(date(2026, 1, 1))
    with FakeArxiv(any_bot.clock) as arxiv:
        yield World(any_bot, arxiv)


@pytest.fixture
def world(bot):
    """Twelve papers each weekday from Monday 2 March 2026, with even ids; all are wanted."""
    bot.clock.time = announced_at(date(2026, 1, 1))
    bot.configure(feeds={"main": {"threshold": 0, "max_papers": 100}})
    with FakeArxiv(bot.clock, generate_papers(weekdays(date(2026, 3, 2), 10), 12)) as arxiv:
        yield World(bot, arxiv)
