"""A listing is not atomic: it grows, has stragglers, skips holidays and hides behind a cache."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.store.state import recall, remember
from tests.support.bot import Bot
from tests.support.fake_arxiv import FakeArxiv, announced_at, cutoff_for
from tests.support.fuzzing import examples
from tests.support.loopback import Reply
from tests.support.papers import generate_papers, make_paper, weekdays
from tests.support.service import Service
from tests.support.world import World

DAYS = weekdays(date(2026, 3, 2), 6)
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, NEXT_MONDAY = DAYS
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
AS_BY_DEFAULT = {"settle_minutes": 20, "request_interval": 3, "categories": ["cs"]}


@pytest.fixture
def world(world):
    world.bot.configure(arxiv=AS_BY_DEFAULT)
    return world


def daily_at(world, day, after, *options, expect=0):
    """The ids chosen by a run that starts this long after the listing began to appear."""
    world.bot.clock.time = announced_at(day) + after
    return {
        line["id"] for line in world.bot.run("daily", "--json", *options, expect=expect).objects
    }


def listed(world, *days):
    return {r.paper.id for r in world.arxiv.history if r.paper.day in days}


def in_vision(paper):
    return "cs.CV" in paper.categories


@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_run_that_meets_half_a_listing_waits_for_all_of_it(world, is_first_run):
    if not is_first_run:
        world.daily(TUESDAY)
    world.arxiv.lag(WEDNESDAY, spread=90 * MINUTE)
    assert daily_at(world, WEDNESDAY, 15 * MINUTE) == listed(world, WEDNESDAY)
    assert world.outcome == "new"


def test_a_listing_that_is_hours_old_needs_no_long_wait(world):
    assert daily_at(world, WEDNESDAY, 2 * HOUR) == listed(world, WEDNESDAY)
    assert world.bot.clock.now() < announced_at(WEDNESDAY) + 2 * HOUR + MINUTE


def test_a_listing_that_arxiv_starts_hours_late_is_waited_for_too(world):
    world.daily(TUESDAY)
    world.arxiv.lag(WEDNESDAY, late=in_vision, by=5 * HOUR + 15 * MINUTE)
    for row, record in enumerate(world.arxiv.history):
        if record.paper.day == WEDNESDAY and not in_vision(record.paper):
            world.arxiv.history[row] = replace(record, shown=record.modified + 5 * HOUR)
    assert daily_at(world, WEDNESDAY, 4 * HOUR) == set()
    assert daily_at(world, WEDNESDAY, 5 * HOUR) == listed(world, WEDNESDAY)


@pytest.mark.parametrize(("shown", "after"), [(20, 15), (3, 15), (20, 170)])
def test_a_listing_that_stalls_short_of_its_cutoff_is_not_taken_for_whole(bot, shown, after):
    bot.configure(arxiv=AS_BY_DEFAULT, feeds={"main": {"threshold": 0, "max_papers": 100}})
    papers = list(generate_papers([TUESDAY, WEDNESDAY], 40))
    with FakeArxiv(bot.clock) as arxiv:
        for number, paper in enumerate(papers):
            arxiv.add(paper, cutoff_for(paper.day) - (40 - number % 40) * 30 * MINUTE)
        stall = (80 if after == 15 else 180) * MINUTE
        arxiv.lag(WEDNESDAY, late=lambda paper: paper in papers[40 + shown :], by=stall)
        assert len(daily_at(World(bot, arxiv), WEDNESDAY, after * MINUTE)) == 40


def test_a_fresh_listing_that_pauses_with_papers_missing_throughout_is_waited_for(world):
    world.daily(TUESDAY)
    world.arxiv.lag(WEDNESDAY, late=lambda paper: int(paper.id[-1]) % 2, by=50 * MINUTE)
    assert daily_at(world, WEDNESDAY, 5 * MINUTE) == listed(world, WEDNESDAY)


def test_a_dry_run_does_not_wait_and_lets_nothing_post_the_half(world):
    world.arxiv.lag(WEDNESDAY, spread=HOUR)
    assert set() < daily_at(world, WEDNESDAY, 15 * MINUTE, "--dry-run") < listed(world, WEDNESDAY)
    assert world.bot.clock.now() < announced_at(WEDNESDAY) + 17 * MINUTE
    for options in ((), ("--date", WEDNESDAY)):
        assert "may still be adding" in world.bot.run("daily", "--no-poll", *options).err
    assert world.editions == []
    assert daily_at(world, WEDNESDAY, 20 * MINUTE) == listed(world, WEDNESDAY)


def test_half_a_listing_is_not_posted_when_arxiv_goes_down_meanwhile(world):
    world.daily(TUESDAY)
    world.arxiv.lag(WEDNESDAY, spread=HOUR)
    half_way = announced_at(WEDNESDAY) + 30 * MINUTE
    world.arxiv.search_down = Reply(status=503)
    world.arxiv.oai_down = lambda r: r if world.bot.clock.now() < half_way else Reply(status=503)
    assert daily_at(world, WEDNESDAY, 15 * MINUTE, expect=1) == set()
    world.arxiv.search_down = None
    assert daily_at(world, WEDNESDAY, 3 * HOUR) == listed(world, WEDNESDAY)


@pytest.mark.slow
def test_the_service_returns_to_a_listing_that_outgrew_its_patience(world):
    world.bot.configure(
        service={"job_limit_minutes": 30},
        feeds={"main": {"weekly": False}},
        curators={"daily-papers": {"daily_papers": False}},
    )
    world.arxiv.lag(WEDNESDAY, 100 * MINUTE, lambda paper: paper.id == "2603.00052")
    world.bot.clock.time = announced_at(WEDNESDAY) - 5 * HOUR
    with Service(world.bot) as service:
        service.run_for(10 * MINUTE, hours=9)
        assert [edition.papers_read for edition in world.editions] == [12, 11]
        service.run_for(HOUR, hours=23)
    assert [edition.papers_read for edition in world.editions] == [12, 11, 13]


@pytest.mark.parametrize("restamp", [False, True])
@pytest.mark.parametrize("nights", [1, 2])
def test_late_papers_join_the_next_edition_once(world, nights, restamp):
    world.arxiv.lag(TUESDAY, late=in_vision, by=nights * 24 * HOUR - HOUR, restamp=restamp)
    late = {
        r.paper.id for r in world.arxiv.history if r.paper.day == TUESDAY and in_vision(r.paper)
    }
    world.arxiv.change("2603.00002", WEDNESDAY, title="A Revised Title")
    for night, day in enumerate(DAYS[1:5]):
        wanted = (listed(world, day) - late) | (late if night == nights else set())
        assert daily_at(world, day, 2 * HOUR) == wanted
        assert world.editions[-1].papers_read == len(wanted)


def test_a_late_paper_is_not_lost_to_an_edition_made_by_a_clock_that_was_ahead(world):
    world.arxiv.lag(TUESDAY, late=in_vision)
    first = daily_at(world, TUESDAY, 2 * HOUR, "--dry-run")
    world.bot.clock.advance(days=365)
    world.bot.run("daily", "--no-poll")
    assert daily_at(world, WEDNESDAY, 2 * HOUR) == listed(world, TUESDAY, WEDNESDAY) - first


@pytest.mark.parametrize(("day", "new_version"), [(WEDNESDAY, True), (THURSDAY, False)])
def test_a_revision_or_cross_list_that_brings_a_recent_paper_is_not_new(world, day, new_version):
    world.arxiv.add(make_paper("2603.00031", TUESDAY, categories=("math.CO",)))
    world.arxiv.change("2603.00031", day, new_version, categories=("math.CO", "cs.LG"))
    for each in DAYS[1:4]:
        assert daily_at(world, each, 2 * HOUR) == listed(world, each) - {"2603.00031"}


@pytest.mark.parametrize("way", ["nightly", "first run", "catch-up", "backfill", "search"])
def test_the_listing_after_a_holiday_is_whole_and_has_its_own_day(bot, way):
    bot.configure(arxiv=AS_BY_DEFAULT, feeds={"main": {"threshold": 0, "max_papers": 100}})
    papers = list(generate_papers([MONDAY, WEDNESDAY, WEDNESDAY], 12))
    with FakeArxiv(bot.clock, page_size=3 if way == "backfill" else 2500) as arxiv:
        for paper, meant_for in zip(papers, sorted(DAYS[:3] * 12), strict=True):
            arxiv.add(paper, cutoff_for(meant_for) - HOUR)
        world = World(bot, arxiv)
        for day in {"nightly": DAYS[:2], "search": DAYS[:2], "catch-up": DAYS[:1]}.get(way, ()):
            daily_at(world, day, 15 * MINUTE)
        if way == "backfill":
            bot.clock.time = announced_at(FRIDAY)
            bot.run("backfill", "--since", MONDAY)
        else:
            arxiv.oai_down = Reply(status=503) if way == "search" else None
            assert daily_at(world, WEDNESDAY, 15 * MINUTE) == listed(world, WEDNESDAY)
            assert world.editions[-1].first_day == WEDNESDAY
        assert [paper.day for paper in world.papers.values()] == [paper.day for paper in papers]


def test_a_cached_answer_of_no_records_hides_no_category(world):
    world.bot.configure(arxiv={"categories": ["cs", "econ.TH"]})
    world.arxiv.add(make_paper("2603.00051", WEDNESDAY, categories=("econ.TH",)))
    world.daily(TUESDAY)
    for minutes_early in (100, 80, 60, 40, 20):
        assert daily_at(world, WEDNESDAY, -minutes_early * MINUTE) == set()
    assert daily_at(world, WEDNESDAY, 2 * HOUR) == listed(world, WEDNESDAY)


def test_a_backfill_from_before_arxivs_first_stamp_fetches_everything(world):
    world.bot.clock.time = announced_at(TUESDAY)
    assert "24 added" in world.bot.run("backfill", "--since", "2000-01-01").out


def test_one_empty_look_up_does_not_disown_a_pick(world):
    world.bot.clock.time = announced_at(TUESDAY)
    world.arxiv.search_faults.append(lambda _: world.arxiv._search({"id_list": "none"}))
    assert "Not on arXiv" not in world.bot.run("picks", "add", "me", "2603.00002").err
    assert "2603.00002" in world.papers


def add_security_papers(world):
    world.bot.configure(arxiv={"categories": ["cs.AI", "cs.CL", "cs.CV", "cs.LG"]})
    for number, day in enumerate(DAYS):
        world.arxiv.add(make_paper(f"2603.{24 * number + 5:05}", day, categories=("cs.CR",)))


@pytest.mark.parametrize("runs_again_that_day", [True, False])
def test_an_added_category_brings_no_old_papers(world, runs_again_that_day):
    add_security_papers(world)
    world.daily(TUESDAY)
    world.daily(WEDNESDAY)
    world.bot.configure(arxiv={"categories": ["cs"]})
    if runs_again_that_day:
        assert daily_at(world, WEDNESDAY, 9 * HOUR) == set()
    for day in (THURSDAY, FRIDAY):
        assert daily_at(world, day, 2 * HOUR) == listed(world, day)


def test_a_feed_added_with_its_own_category_starts_with_the_latest_listing(world):
    add_security_papers(world)
    world.daily(TUESDAY)
    world.bot.configure(feeds={"security": {"categories": ["cs.CR"], "threshold": 0}})
    assert daily_at(world, TUESDAY, 9 * HOUR) == {"2603.00029"}
    world.bot.run("backfill", "--since", "2026-01-01")
    assert "2603.00005" in world.papers


def test_the_cursor_of_the_first_release_carries_on(world):
    world.arxiv.lag(TUESDAY, late=in_vision)
    first = daily_at(world, TUESDAY, 2 * HOUR)
    with world.bot.context() as context, context.db.write() as tx:
        cursor = recall(tx, "arxiv.cursor") | {"polled_on": str(TUESDAY)}
        del cursor["first_days"]
        remember(tx, "arxiv.cursor", cursor)
    assert daily_at(world, WEDNESDAY, 2 * HOUR) == listed(world, TUESDAY, WEDNESDAY) - first


@pytest.mark.slow
@examples(quick=3, fuzz=30)
@given(rng=st.randoms(use_true_random=True))
def test_however_listings_lag_each_paper_is_read_once(tmp_path_factory, rng):
    bot = Bot(tmp_path_factory.mktemp("bot"))
    bot.configure(arxiv=AS_BY_DEFAULT, feeds={"main": {"threshold": 0, "max_papers": 100}})
    with FakeArxiv(bot.clock, generate_papers(DAYS, 12)) as arxiv:
        world, chosen = World(bot, arxiv), Counter()
        for day in DAYS[2:-1]:
            spread, by = rng.randrange(150) * MINUTE, rng.randrange(40) * HOUR
            arxiv.lag(day, spread, lambda _: rng.random() < 0.3, by, restamp=rng.random() < 0.5)
        for day in DAYS[1:]:
            if day in (TUESDAY, NEXT_MONDAY) or rng.random() < 0.8:
                chosen.update(daily_at(world, day, rng.randrange(600) * MINUTE))
        assert chosen == Counter(listed(world, *DAYS[1:]))
        assert sum(edition.papers_read for edition in world.editions) == chosen.total()
