from datetime import date

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_mastodon import FakeMastodon
from tests.support.papers import generate_papers, weekdays
from tests.support.service import Inbox


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def arxiv(bot):
    """The bot's clock starts on Tuesday 3 March 2026. Thursday the 5th is a holiday."""
    days = [day for day in weekdays(date(2026, 2, 23), 20) if day != date(2026, 3, 5)]
    bot.configure(
        arxiv={"categories": ["cs"]},
        feeds={"main": {"max_papers": 3, "weekly": False, "on_site": True}},
        curators={"daily-papers": {"daily_papers": False}},
    )
    with FakeArxiv(bot.clock, generate_papers(days, 6)) as fake:
        fake.serve(bot)
        yield fake


@pytest.fixture
def mastodon(bot):
    with FakeMastodon(bot.clock) as fake:
        bot.configure(channels={"fedi": fake.settings}, feeds={"main": {"channels": ["fedi"]}})
        yield fake


@pytest.fixture
def inbox(bot):
    with Inbox() as fake:
        bot.configure(alerts=fake.settings)
        yield fake
