import re
import subprocess
from datetime import date

import pytest

from brundage.editions.judge import PAPERS_PER_BATCH
from tests.support.papers import generate_papers, make_paper, write_papers

TUESDAY, WEDNESDAY, THURSDAY, SATURDAY = (date(2026, 3, day) for day in (3, 4, 5, 7))


def test_a_dry_run_leaves_the_real_run_everything_to_post(world):
    previewed = world.daily(TUESDAY, "--dry-run")
    assert previewed.objects[0]["id"] in previewed.err
    assert world.editions == []
    posted = world.daily(WEDNESDAY).objects
    assert len(posted) == 24
    # On some processors the last digits of a score depend on the size of its batch.
    for line in previewed.objects:
        assert line | {"score": pytest.approx(line["score"], rel=1e-5)} in posted


def test_the_thread_has_the_date_the_count_and_the_papers_best_first(any_bot):
    any_bot.store(generate_papers([SATURDAY], 30))
    arguments = ("daily", "--no-poll", "--date", SATURDAY)
    chosen = any_bot.run(*arguments, "--dry-run", "--json").objects
    thread = any_bot.run(*arguments).out
    assert "7 March 2026" in thread
    assert "of 30 new papers" in thread
    assert re.findall(r"    https://arxiv.org/abs/(\S+)", thread) == [line["id"] for line in chosen]
    assert chosen == sorted(chosen, key=lambda line: -line["score"])
    assert any_bot.run(*arguments).out == ""


def test_a_dry_run_of_a_posted_day_shows_its_best_and_not_the_runners_up(bot):
    bot.store(generate_papers([TUESDAY], 30))
    arguments = ("daily", "--no-poll", "--date", TUESDAY, "--json")
    posted = bot.run(*arguments).objects
    again = bot.run(*arguments, "--dry-run")
    assert again.objects == posted != []
    assert "has its edition already" in again.err


def test_a_day_posted_by_date_does_not_fall_due_again(world):
    assert len(world.daily(TUESDAY, "--date", TUESDAY).objects) == 12
    assert world.daily(TUESDAY).objects == []
    assert len(world.daily(WEDNESDAY).objects) == 12


def test_a_day_within_a_catch_up_gets_no_second_edition(world):
    world.daily(TUESDAY)
    world.daily(THURSDAY)
    assert "has its edition already" in world.daily(THURSDAY, "--date", WEDNESDAY).err
    assert len(world.editions) == 2


def test_a_day_without_papers_is_no_failure(bot):
    assert "No papers are stored" in bot.run("daily", "--no-poll", "--date", TUESDAY).err


def test_a_feed_added_later_starts_at_the_latest_listing(world):
    world.daily(TUESDAY)
    world.daily(WEDNESDAY)
    world.bot.configure(feeds={"late": {"model": "brundage-2017"}})
    world.daily(THURSDAY)
    (edition,) = (edition for edition in world.editions if edition.feed == "late")
    assert (edition.first_day, edition.model) == (THURSDAY, "brundage-2017")


def test_a_feed_without_its_model_holds_up_no_other_and_loses_no_day(world):
    world.bot.configure(feeds={"mine": {"model": "nobody"}})
    result = world.daily(TUESDAY, expect=2)
    assert "No model is named nobody" in result.err
    assert {line["feed"] for line in result.objects} == {"main"}
    world.bot.configure(feeds={"mine": {"model": "daily-papers"}})
    world.daily(WEDNESDAY)
    assert [e.papers_read for e in world.editions if e.feed == "mine"] == [24]


def test_an_unknown_model_option_is_refused_before_polling(world):
    world.daily(TUESDAY, "--model", "nobody", expect=2)
    assert world.arxiv.requests == []


def test_more_papers_than_one_batch_give_the_same_picks(bot):
    papers = [*generate_papers([TUESDAY], PAPERS_PER_BATCH + 100)]
    papers.append(make_paper("2603.99999", TUESDAY, title="On Ferries"))
    bot.store(papers)
    bot.configure(
        feeds={"main": {"threshold": 0, "variety": False, "always_keywords": ["ferries"]}}
    )
    rows = bot.run("score", "daily-papers", write_papers(bot.folder / "day.jsonl", papers[:-1])).out
    ranked = sorted((row.split(",") for row in rows.splitlines()[1:]), key=lambda r: -float(r[1]))
    chosen = bot.run("daily", "--no-poll", "--date", TUESDAY, "--json").objects
    assert {line["id"] for line in chosen} == {"2603.99999", *(row[0] for row in ranked[:9])}


def test_two_runs_at_once_print_one_thread(any_bot):
    any_bot.store(generate_papers([TUESDAY], 30))
    command = any_bot.command("daily", "--no-poll", "--date", TUESDAY)
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    links = re.findall(
        r"    https://arxiv.org/abs/\S+", "".join(run.communicate()[0] for run in both)
    )
    assert [run.returncode for run in both] == [0, 0]
    assert len(links) == len(set(links)) >= 3


def test_the_demo_ignores_the_config_and_links_to_no_real_paper(bot):
    bot.config_file.write_text("not even TOML")
    out = bot.run("demo", "--site", site := bot.folder / "site").out
    for expected in ("invented", "• ", "buzzwords", "Lantern Attention"):
        assert expected in out
    assert "arxiv.org" not in out
    assert "arxiv.org/abs" not in (site / "index.html").read_text(encoding="utf-8")
    assert not (bot.folder / "data").exists()
