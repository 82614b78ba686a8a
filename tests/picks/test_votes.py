from datetime import date, timedelta

import pytest

from brundage.store.picks import recent_votes
from tests.support.fake_curators import FakeDailyPapers

A, B, C = "2602.00001", "2602.00002", "2602.00003"
TODAY = date(2026, 3, 3)


def votes(bot, curator="me"):
    return {row["id"]: row["votes"] for row in bot.run("picks", "list", curator, "--json").objects}


@pytest.mark.parametrize("written", ["1234", "1234.0", '"1,234"', "1.234", "1\xa0234"])
def test_a_lists_column_gives_votes(bot, write, written):
    path = write("list.csv", f"id,Upvotes\n{A},{written}\n{B},NaN\n{C},0\n")
    bot.run("picks", "add", "me", path, "--no-fetch")
    bot.run("picks", "add", "me", A, "--no-fetch")
    assert votes(bot) == {A: 1234, B: None, C: 0}


def test_daily_papers_votes_are_those_of_the_day_after_the_pick(any_bot):
    days = {TODAY - timedelta(2): [A], TODAY - timedelta(1): [B], TODAY: [C]}
    any_bot.configure(curators={"daily-papers": {"first_sync_days": 3}})
    with FakeDailyPapers(any_bot.clock, days) as hub:
        hub.serve(any_bot)
        for count, hours in ((10, 1), (11, 23), (30, 0)):
            hub.votes = dict.fromkeys([A, B, C], count)
            any_bot.run("picks", "sync")
            any_bot.clock.advance(hours=hours)
    assert votes(any_bot, "daily-papers") == {A: None, B: 10, C: 30}
    with any_bot.context() as context, context.db.read() as tx:
        assert recent_votes(tx, "daily-papers", TODAY - timedelta(1)) == {B: 30, C: 30}
