from datetime import date

import pytest

from brundage.models.train import stored_examples
from brundage.store.papers import papers_per_day
from brundage.store.pruning import SAMPLE_SIZE
from tests.support.papers import generate_papers, weekdays

OLD_DAYS, TODAY = weekdays(date(2026, 1, 12), 3), date(2026, 3, 3)
PAPERS = list(generate_papers([*OLD_DAYS, date(2026, 3, 2), TODAY], 3 * SAMPLE_SIZE))
OLD = [paper for paper in PAPERS if paper.day in OLD_DAYS]
PICKED = [paper.id for paper in OLD[::20]]


@pytest.fixture
def world(empty_world):
    """It has posted the last old day, and has picks in all three."""
    world = empty_world
    for paper in PAPERS:
        world.arxiv.add(paper)
    world.bot.configure(arxiv={"categories": ["cs"]})
    world.daily(OLD_DAYS[-1])
    (file := world.bot.folder / "picks.csv").write_text(
        "link,date\n" + "".join(f"arxiv.org/abs/{key},2026-01-20\n" for key in PICKED)
    )
    world.bot.run("picks", "add", "me", file, "--no-fetch")
    return world


def prune(world):
    world.bot.configure(database={"keep_papers_days": 30})
    return world.daily(TODAY)


def without_abstract(world):
    return {key for key, paper in world.papers.items() if not paper.abstract}


def counts_and_weights(world):
    with world.bot.context() as context, context.db.read() as tx:
        examples = stored_examples(context, "me", until=date(2026, 2, 20))
        assert all(paper.abstract for paper in examples.papers)
        return papers_per_day(tx, last=OLD_DAYS[-1]), round(examples.sample_weight.sum())


def test_only_what_nothing_needs_is_dropped_and_only_when_asked(world):
    world.daily(date(2026, 3, 2))
    assert not without_abstract(world)
    before, example = counts_and_weights(world), OLD[7].id
    world.bot.configure(feeds={"main": {}, "tides": {"topic": {"examples": [example]}}})
    assert "Dropped the abstracts" in prune(world).err

    dropped, stored = without_abstract(world), world.papers
    in_editions = {entry.paper.id for edition in world.editions for entry in edition.entries}
    assert dropped.isdisjoint({example, *PICKED, *in_editions})
    assert dropped < {paper.id for paper in OLD}
    assert len(dropped) > len(OLD) / 2
    assert all(stored[paper.id].title == paper.title for paper in PAPERS)
    assert counts_and_weights(world) == before


@pytest.mark.slow
@pytest.mark.parametrize("any_bot", ["sqlite"], indirect=True)
def test_a_pruned_day_is_never_scored_and_what_is_needed_later_comes_back(world):
    prune(world)
    bot, (pick, example, other, *_) = world.bot, sorted(without_abstract(world))
    preview = ("daily", "--no-poll", "--dry-run", "--date", OLD_DAYS[0])
    for command in (preview, ("explain", other)):
        assert "keep_papers_days" in bot.run(*command, expect=2).err
    bot.run("picks", "add", "me", pick)
    bot.configure(feeds={"tides": {"topic": {"examples": [example]}}})
    world.daily(TODAY)
    assert without_abstract(world).isdisjoint({pick, example})
    bot.run("backfill", "--since", OLD_DAYS[0])
    assert bot.run(*preview, "--json").objects


@pytest.mark.parametrize("any_bot", ["sqlite"], indirect=True)
def test_the_file_shrinks_but_not_for_a_clock_that_is_ahead(world):
    bot, file = world.bot, world.bot.folder / "data" / "brundage.db"
    bot.configure(database={"keep_papers_days": 30}, feeds={"main": {"weekly": False}})
    bot.store(generate_papers([date(2025, 12, 15)], 1500))
    now, bot.clock.time = bot.clock.time, bot.clock.time.replace(year=2027)
    bot.run("daily", "--no-poll")
    assert not without_abstract(world)
    bot.clock.time = now
    world.daily(TODAY, "--dry-run")
    size = file.stat().st_size
    world.daily(TODAY)
    assert file.stat().st_size < 0.8 * size
