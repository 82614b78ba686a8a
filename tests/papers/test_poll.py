import gzip
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.fake_arxiv import announced_at, cutoff_for
from tests.support.loopback import Reply
from tests.support.papers import make_paper

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (date(2026, 3, day) for day in range(2, 7))
NEXT_MONDAY = date(2026, 3, 9)


def ids(result):
    return {line["id"] for line in result.objects}


def listed(world, *days):
    return {r.paper.id for r in world.arxiv.history if r.paper.day in days}


def test_the_first_run_posts_the_latest_listing_alone_and_the_second_nothing(world):
    assert ids(world.daily(THURSDAY)) == listed(world, THURSDAY)
    again = world.daily(THURSDAY)
    assert again.objects == []
    assert "arxiv.org/abs" not in again.err
    assert world.outcome == "up-to-date"


@pytest.mark.parametrize("oai_down", [None, Reply(status=503)], ids=["OAI-PMH", "search"])
def test_a_first_run_after_a_long_pause_looks_further_back(world, oai_down):
    world.arxiv.oai_down = oai_down
    assert ids(world.daily(date(2026, 3, 25))) == listed(world, date(2026, 3, 13))


def test_only_new_papers_are_posted(world):
    arxiv, wanted = world.arxiv, listed(world, WEDNESDAY)
    arxiv.add(make_paper("2603.00003", MONDAY, categories=("math.CO",)))
    arxiv.add(make_paper("1905.00001", date(2019, 5, 2)))
    arxiv.add(make_paper("cs/0101001", date(2001, 1, 3)))
    arxiv.add(make_paper("2603.00051", WEDNESDAY, withdrawn=True))
    world.daily(TUESDAY)
    arxiv.change("2603.00002", WEDNESDAY, title="A Revised Title")
    arxiv.change("2603.00003", WEDNESDAY, new_version=False, categories=("math.CO", "cs.LG"))
    arxiv.change("1905.00001", WEDNESDAY, new_version=False)
    arxiv.change("cs/0101001", WEDNESDAY, new_version=False)
    assert ids(world.daily(WEDNESDAY)) == wanted
    papers = world.papers
    assert (papers["2603.00002"].title, papers["2603.00002"].day) == ("A Revised Title", MONDAY)
    assert papers["1905.00001"].day == date(2019, 5, 2)
    assert {"2603.00003", "cs/0101001"} < papers.keys()


def test_a_paper_held_for_weeks_is_posted_once_when_it_appears(world):
    world.arxiv.add(make_paper("2603.00049", WEDNESDAY), datetime(2026, 2, 4, tzinfo=UTC))
    chosen = [ids(world.daily(day)) for day in (TUESDAY, WEDNESDAY, THURSDAY)]
    assert ["2603.00049" in day for day in chosen] == [False, True, False]
    assert world.papers["2603.00049"].day == WEDNESDAY


def test_papers_that_were_backfilled_first_are_still_new(world):
    world.daily(TUESDAY)
    world.bot.clock.time = announced_at(WEDNESDAY)
    world.bot.run("backfill", "--since", MONDAY)
    assert ids(world.daily(WEDNESDAY)) == listed(world, WEDNESDAY)


def test_downtime_ends_in_one_catch_up_thread(world):
    world.bot.configure(feeds={"main": {"max_papers": 5}})
    world.daily(TUESDAY)
    assert len(world.daily(NEXT_MONDAY).objects) == 5
    catch_up = world.editions[-1]
    assert (catch_up.first_day, catch_up.day, catch_up.papers_read) == (WEDNESDAY, NEXT_MONDAY, 48)


def test_an_announcement_between_two_requests_loses_no_category(world):
    world.bot.configure(arxiv={"settle_minutes": 20})
    world.daily(TUESDAY)

    def then_announce(reply):
        world.bot.clock.time = announced_at(WEDNESDAY)
        return reply

    world.arxiv.oai_faults += [lambda reply: reply, then_announce]
    assert ids(world.daily(TUESDAY)) == listed(world, WEDNESDAY)


def test_an_announcement_while_a_quiet_category_is_read_again_loses_no_other(world):
    world.bot.configure(arxiv={"categories": ["cs", "econ"], "settle_minutes": 20})
    world.daily(TUESDAY)
    world.arxiv.add(make_paper("2603.00097", THURSDAY, categories=("econ.TH",)))

    def then_announce(reply):
        world.bot.clock.time = announced_at(THURSDAY)
        return reply

    world.arxiv.oai_faults += [lambda reply: reply, then_announce]
    assert ids(world.daily(WEDNESDAY)) == listed(world, WEDNESDAY, THURSDAY)


@pytest.mark.parametrize("late", [timedelta(seconds=30), timedelta(days=300)])
def test_a_submission_time_past_the_cutoff_silences_no_later_day(world, late):
    world.arxiv.add(make_paper("2603.00051", WEDNESDAY), cutoff_for(WEDNESDAY) + late)
    for day in (TUESDAY, WEDNESDAY, THURSDAY):
        assert ids(world.daily(day)) == listed(world, day)
        assert (world.editions[-1].first_day, world.editions[-1].day) == (day, day)


FAULTS = {
    "429": (Reply("Rate exceeded.", 429), "refused", "HTTP 429"),
    "406": (Reply(status=406), "refused", "HTTP 406"),
    "503": (Reply(status=503, headers={"Retry-After": "soon"}), "refused", "HTTP 503"),
    "html": (Reply("<!DOCTYPE html><html><p>Back soon"), "garbled", "an HTML page"),
    "cut off": (lambda reply: Reply(reply.body[:-40]), "garbled", "cut-off"),
    "short": (Reply("<OAI", headers={"Content-Length": 99}), "garbled", "cut off"),
    "nothing": (Reply(""), "garbled", "an empty reply"),
    "hang-up": (lambda _: None, "unreachable", "could not be reached"),
}


@pytest.mark.parametrize(("fault", "outcome", "words"), FAULTS.values(), ids=FAULTS)
def test_each_failure_is_named_and_loses_nothing(world, fault, outcome, words):
    world.daily(TUESDAY)
    world.arxiv.oai_down = world.arxiv.search_down = fault
    assert words in world.daily(WEDNESDAY, expect=1).err.splitlines()[-1]
    assert world.outcome == outcome
    assert words in world.bot.run("status", expect=None).out
    world.arxiv.oai_down = world.arxiv.search_down = None
    assert ids(world.daily(WEDNESDAY)) == listed(world, WEDNESDAY)


def test_an_empty_page_halfway_does_not_move_the_cursor(world):
    world.daily(TUESDAY)
    world.arxiv.page_size, world.arxiv.search_down = 2, Reply(status=503)
    world.arxiv.oai_faults += [lambda reply: reply] * 9
    world.arxiv.oai_faults += [world.arxiv.oai_reply("<ListRecords/>")] * 3
    assert "an empty page" in world.daily(WEDNESDAY, expect=1).err
    assert ids(world.daily(WEDNESDAY)) == listed(world, WEDNESDAY)


def test_a_silent_server_is_given_up_on(world):
    world.bot.configure(arxiv={"timeout": 0.05, "retries": 0})
    world.arxiv.oai_down = world.arxiv.search_down = lambda _: time.sleep(0.5)
    assert "did not answer in time" in world.daily(TUESDAY, expect=1).err


def test_an_oversized_reply_is_refused(world):
    bomb = Reply(gzip.compress(b" " * 2**22) * 20, headers={"Content-Encoding": "gzip"})
    world.arxiv.oai_down = world.arxiv.search_down = bomb
    assert "over 64 MB" in world.daily(TUESDAY, expect=1).err


def test_a_short_pause_is_waited_out_and_a_long_one_is_not(world):
    world.arxiv.oai_faults.append(Reply(status=503, headers={"Retry-After": 40}))
    world.daily(TUESDAY)
    first, second = world.arxiv.request_times[:2]
    assert second - first == timedelta(seconds=40)
    world.arxiv.requests.clear()
    world.arxiv.oai_down = Reply(status=429, headers={"Retry-After": 7200})
    world.daily(TUESDAY, expect=1)
    assert [request.path for request in world.arxiv.requests].count("/oai") == 1


@pytest.mark.slow
def test_search_stands_in_and_the_held_paper_it_missed_joins_the_next_edition(world):
    usual = listed(world, WEDNESDAY)
    world.arxiv.add(make_paper("2603.00049", WEDNESDAY), datetime(2026, 2, 4, tzinfo=UTC))
    world.daily(TUESDAY)
    world.arxiv.oai_down = Reply(status=503)
    assert ids(world.daily(WEDNESDAY)) == usual
    assert world.outcome == "second-source"
    world.arxiv.oai_down = None
    assert ids(world.daily(WEDNESDAY)) == set()
    assert ids(world.daily(THURSDAY)) == listed(world, THURSDAY) | {"2603.00049"}
    assert world.editions[-1].papers_read == 13
    world.daily(FRIDAY)
    assert world.editions[-1].papers_read == 12


@pytest.mark.slow
def test_a_held_paper_that_search_missed_for_days_is_still_considered(world):
    world.arxiv.add(make_paper("2603.00049", WEDNESDAY), datetime(2026, 2, 4, tzinfo=UTC))
    world.daily(TUESDAY)
    world.arxiv.oai_down = Reply(status=503)
    for day in (WEDNESDAY, THURSDAY, FRIDAY):
        world.daily(day)
    world.arxiv.oai_down = None
    assert ids(world.daily(NEXT_MONDAY)) == listed(world, NEXT_MONDAY) | {"2603.00049"}
    assert world.editions[-1].first_day == NEXT_MONDAY
    assert world.papers["2603.00049"].day == WEDNESDAY


def test_an_install_that_started_on_search_misses_no_day(world):
    world.arxiv.oai_down = Reply(status=503)
    assert ids(world.daily(TUESDAY)) == listed(world, TUESDAY)
    world.arxiv.oai_down = None
    assert ids(world.daily(FRIDAY)) == listed(world, WEDNESDAY, THURSDAY, FRIDAY)


def test_unreachable_arxiv_is_said_and_exits_1(bot):
    assert "arXiv could not be reached" in bot.spawn("daily", expect=1).err
