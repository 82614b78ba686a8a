import csv
import random
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from statistics import fmean

import pytest

from brundage.models.train import stored_examples
from brundage.store.papers import count_papers, papers_per_day
from brundage.text.weeks import monday_of
from tests.support.fake_arxiv import FakeArxiv
from tests.support.loopback import Reply
from tests.support.needs import shared_records
from tests.support.papers import (
    generate_papers,
    make_paper,
    paper_from_record,
    weekdays,
    write_papers,
)
from tests.support.picks import recorded

OLD_WEEKS = (date(2017, 3, 6), date(2019, 9, 9), date(2022, 5, 2))
DAYS = [day for monday in OLD_WEEKS for day in weekdays(monday, 5)] + weekdays(date(2026, 2, 9), 17)
PAPERS = list(generate_papers(DAYS, 30))
LIKED = [paper for paper in PAPERS[:600] if paper.categories == ("cs.CL",)][::3][:20]


@pytest.fixture
def arxiv(bot):
    with FakeArxiv(bot.clock, PAPERS) as fake:
        fake.serve(bot)
        yield fake


def add(bot, papers, *options):
    return bot.run("picks", "add", "me", *(paper.id for paper in papers), *options)


def stored_days(bot):
    with bot.context() as context, context.db.read() as tx:
        return papers_per_day(tx)


def has_background(bot):
    days = stored_days(bot)
    return all(days.get(monday_of(paper.day)) == 30 for paper in LIKED)


def test_three_commands_lead_from_a_list_to_a_feed(bot, arxiv):
    said = add(bot, LIKED).err
    assert "requests to arXiv, about" in said
    assert has_background(bot)
    assert stored_days(bot)[date(2026, 2, 27)] == 30
    asked = len(arxiv.requests)
    bot.run("train", "me")
    assert len(arxiv.requests) == asked
    chosen = bot.run("daily", "--model", "me", "--dry-run", "--json").objects
    subjects = {paper.id: paper.categories[0] for paper in PAPERS}
    assert subjects[chosen[0]["id"]] == "cs.CL"


def test_stored_picks_need_no_network(bot, arxiv):
    bot.store(LIKED)
    add(bot, LIKED)
    add(bot, PAPERS[:1], "--no-fetch")
    assert not arxiv.requests


@pytest.mark.parametrize("later", [("picks", "sync", "me"), ("train", "me")])
def test_a_refusal_is_told_at_once_and_made_up_for_later(bot, arxiv, later):
    arxiv.search_down = Reply("Rate exceeded", 429)
    assert "The picks are recorded" in add(bot, LIKED).err
    assert (len(arxiv.requests), len(recorded(bot))) == (1, len(LIKED))
    arxiv.search_down = None
    bot.run(*later)
    assert has_background(bot)


@pytest.mark.parametrize("later", [("picks", "sync", "me"), ("train", "me")])
def test_a_broken_off_fetch_goes_on_where_it_stopped(bot, arxiv, later):
    arxiv.search_faults.extend([lambda reply: reply] * 2 + [Reply("", 400)])
    add(bot, LIKED)
    done = [request.query for request in arxiv.requests[:2]]
    bot.run(*later)
    assert has_background(bot)
    assert not any(request.query in done for request in arxiv.requests[2:])


def test_an_id_that_arxiv_lacks_is_named_and_asked_for_again_only_later(bot, arxiv):
    unknown = [make_paper("2602.99999"), make_paper("3001.00001")]
    assert "2 (3001.00001, 2602.99999)" in add(bot, unknown).err
    add(bot, unknown)
    assert [request.query["id_list"] for request in arxiv.requests] == ["2602.99999"] * 2
    arxiv.add(unknown[0])
    bot.clock.advance(days=1)
    bot.run("picks", "sync", "me")
    assert unknown[0].title in bot.run("picks", "list", "me").out


def test_picks_in_other_categories_get_their_own_background_and_a_config_line(bot):
    physics = [replace(paper, categories=("hep-th",)) for paper in PAPERS[:150]]
    with FakeArxiv(bot.clock, physics) as arxiv:
        arxiv.serve(bot)
        said = add(bot, physics[:3]).err
    assert 'categories = ["cs.AI", "cs.CL", "cs.CV", "cs.LG", "hep-th"]' in said
    with bot.context() as context, context.db.read() as tx:
        assert count_papers(tx) == 120


def test_a_main_category_is_noticed_though_its_picks_are_cross_listed(bot):
    security = [replace(paper, categories=("cs.CR",)) for paper in PAPERS[:150]]
    liked = [replace(paper, categories=("cs.CR", "cs.LG")) for paper in security[:5]]
    with FakeArxiv(bot.clock, security[5:] + liked) as arxiv:
        arxiv.serve(bot)
        assert '"cs.LG", "cs.CR"]' in add(bot, liked).err
    assert sum(stored_days(bot).values()) > 100


def test_picks_that_are_all_of_their_days_papers_are_compared_with_the_next_days(bot):
    papers = list(generate_papers(weekdays(date(2026, 2, 9), 15), 5))
    bot.store(papers)
    add(bot, papers[:20], "--no-fetch")
    with bot.context() as context:
        assert len(stored_examples(context, "me")) == len(papers)


def test_a_busy_curators_recent_week_is_fetched_whole(bot):
    papers = list(generate_papers(weekdays(date(2026, 2, 2), 5), 90))
    with FakeArxiv(bot.clock, papers) as arxiv:
        arxiv.serve(bot)
        add(bot, papers[::20])
    assert sum(stored_days(bot).values()) == len(papers)


def test_a_long_list_costs_a_bounded_number_of_requests(bot):
    papers = list(generate_papers([OLD_WEEKS[0] + timedelta(weeks=n) for n in range(200)], 1))
    with FakeArxiv(bot.clock, papers) as arxiv:
        arxiv.serve(bot)
        add(bot, papers)
    weeks = [r.query["search_query"].partition("[")[2] for r in arxiv.requests[2:]]
    assert len(set(weeks)) == 60 + 3
    assert {week[:4] for week in weeks} == {"2017", "2018", "2019", "2020", "2026"}


@pytest.mark.slow
def test_old_is_not_learnt_as_liked(bot, tmp_path):
    """Picks drawn at random, most of them old, have nothing in common but their age."""
    read = {"cs.AI", "cs.CL", "cs.CV", "cs.LG"}
    old = [r for r in shared_records("papers-2017.jsonl.gz") if r["categories"][0] in read]
    new = [r for r in shared_records("papers-2026.jsonl.gz") if r["date"] < "2026-02-04"]
    old, new = (list(map(paper_from_record, records)) for records in (old, new))
    rng = random.Random(0)
    unseen = {paper.id: paper for papers in (old, new) for paper in rng.sample(papers, 400)}
    old, new = (
        [p for p in papers if p.id not in unseen and p.day.weekday() < 5] for papers in (old, new)
    )
    bot.clock.time = datetime(2026, 2, 3, 12, tzinfo=UTC)
    with FakeArxiv(bot.clock, old + new) as arxiv:
        arxiv.serve(bot)
        add(bot, rng.sample(old, 15) + rng.sample(new, 5))
        bot.run("train", "me", "--prior", "none")
    scored = bot.run("score", "me", write_papers(tmp_path / "unseen.jsonl", unseen.values())).out
    ranked = sorted(csv.DictReader(scored.splitlines()), key=lambda row: -float(row["score"]))
    assert fmean(row["id"] < "18" for row in ranked[:200]) < 0.65
