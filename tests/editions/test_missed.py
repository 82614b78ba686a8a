from datetime import date

import pytest

from brundage.domain import Pick
from brundage.store.picks import save_picks
from tests.support.curated import LATER_DAYS, papers_of
from tests.support.papers import make_paper

MONDAY, TUESDAY, WEDNESDAY, THURSDAY = (date(2026, 3, day) for day in range(2, 6))
VOTES = {"2603.00001": 60, "2603.00002": 200, "2603.00003": 90, "2603.00004": 5}


@pytest.fixture
def voted(any_bot):
    """Four papers that no edition chose, picked on Monday, and one more paper each day."""
    any_bot.store(make_paper(key, date(2026, 2, 27), title=f"Voted {VOTES[key]}") for key in VOTES)
    any_bot.store(
        make_paper(f"2603.001{day:%d}", day) for day in (MONDAY, TUESDAY, WEDNESDAY, THURSDAY)
    )
    with any_bot.context() as context, context.db.write() as tx:
        save_picks(tx, "daily-papers", [Pick(key, MONDAY, votes=VOTES[key]) for key in VOTES])
    return any_bot


def missed(bot, day):
    lines = bot.run("daily", "--no-poll", "--date", day, "--json").objects
    return [VOTES[line["id"]] for line in lines if line["missed"]]


def test_two_a_day_from_the_day_after_their_pick_and_none_twice(voted):
    days = (MONDAY, TUESDAY, WEDNESDAY, THURSDAY)
    assert [missed(voted, day) for day in days] == [[], [200, 90], [60], []]


def test_they_end_the_thread_marked_and_uncounted(voted):
    thread = voted.run("daily", "--no-poll", "--date", TUESDAY).out
    assert "1 of 1 new papers" in thread
    assert thread.index("1/1 ") < thread.index("Missed earlier, now at 200 votes: Voted 200")
    assert "200 votes" in voted.run("explain", "2603.00002").out


def test_the_feeds_rules_hold_and_it_can_be_switched_off(voted):
    voted.configure(feeds={"main": {"never_keywords": ["voted 200"], "missed_papers": 1}})
    assert missed(voted, TUESDAY) == [90]
    voted.configure(feeds={"main": {"missed_papers": 0}})
    assert missed(voted, WEDNESDAY) == []


@pytest.mark.parametrize(
    ("feed", "is_named"),
    [({}, True), ({"on_site": True}, False), ({"on_site": True, "missed_papers": 2}, True)],
)
def test_a_list_of_ones_own_is_not_named_in_public_unasked(trained, feed, is_named):
    day = LATER_DAYS[1]
    trained.store(papers_of([day]))
    trained.store([make_paper("2603.00001", LATER_DAYS[0], title="A Secret Pick")])
    trained.configure(feeds={"main": feed})
    with trained.context() as context, context.db.write() as tx:
        pick = Pick("2603.00001", LATER_DAYS[0], votes=90)
        save_picks(tx, context.settings.feeds["main"].model, [pick])
    assert ("A Secret Pick" in trained.run("daily", "--no-poll", "--date", day).out) == is_named
