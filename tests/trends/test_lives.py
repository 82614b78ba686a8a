"""What becomes of a term, week after week."""

import pytest

from brundage.store.editions import find_editions
from brundage.trends.term_records import term_records
from tests.support.titles import Titles, week


def replayed(bot, counts):
    """Each week's listed terms, from the first week that holds `State Space`."""
    titles = Titles().ordinary(range(9 + len(counts)), each=300)
    bot.store(titles.plant("State Space", dict(enumerate(counts, 9))).papers)
    return [bot.run("weekly", "--date", week(9 + n), "--json").objects for n in range(len(counts))]


def states(weeks):
    return [" ".join(term["state"] for term in terms) for terms in weeks]


def record(bot):
    with bot.context() as context, context.db.read() as tx:
        [only] = term_records(tx, [stored.edition for stored in find_editions(tx, kind="weekly")])
    return only


def test_a_term_is_new_then_climbs_then_cools_once(any_bot):
    counts = [12, 40, 1, 1, 1, 1, 1, 0]
    weeks = replayed(any_bot, counts)

    assert states(weeks) == ["new", "climbing", "", "", "", "cooled", "", ""]
    [climbing], [cooled] = weeks[1], weeks[5]
    assert (climbing["count"], climbing["weeks"]) == (52, 4)
    assert climbing["change"] == pytest.approx((52 / 1252) / (12 / 1212) - 1, abs=0.01)
    assert cooled["change"] == pytest.approx((4 / 1204) / (52 / 1252) - 1, abs=0.01)
    assert cooled["last_listed"] == str(week(10))

    kept = record(any_bot)
    assert (kept.first_week, kept.last_week, kept.state) == (week(9), week(16), "cooled")
    assert kept.curve == (0,) * 9 + tuple(counts)


def test_a_term_that_holds_its_share_is_not_listed_again(bot):
    assert states(replayed(bot, [20, 19, 18, 17, 17])) == ["new", "", "", "", ""]
    assert record(bot).state == "steady"


def test_a_week_without_newcomers_says_so_and_still_informs(bot):
    bot.store(Titles().ordinary(range(11)).plant("State Space", {9: 12, 10: 40}).papers)
    bot.run("weekly", "--date", week(9))
    thread = bot.run("weekly", "--date", week(10)).out
    assert "No newcomers this week.\nStill climbing: State Space\n" in thread
    assert "52 titles in 4 weeks, share up 4-fold since 3 Nov" in thread


def test_newcomers_come_first_and_have_first_claim_on_the_room(bot):
    titles = Titles().ordinary(range(11)).plant("State Space", {9: 12, 10: 60})
    bot.store(titles.plant("Jamba", {10: 12}).papers)
    bot.run("weekly", "--date", week(9))

    def listed():
        terms = bot.run("weekly", "--date", week(10), "--dry-run", "--json").objects
        return [(term["term"], term["state"]) for term in terms]

    assert listed() == [("Jamba", "new"), ("State Space", "climbing")]
    bot.configure(weekly={"max_terms": 1})
    assert listed() == [("Jamba", "new")]


def test_an_earlier_week_posted_late_does_not_cut_a_curve_short(bot):
    bot.store(Titles().ordinary(range(11)).plant("State Space", {9: 12, 10: 40}).papers)
    for number in (10, 9):
        bot.run("weekly", "--date", week(number))
    assert record(bot).curve[-2:] == (12, 40)
