"""A paper's place in its day's listing."""

import os
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.domain import Pick
from brundage.models.train import stored_examples
from brundage.papers.files import MOST_BAD_LINES_IN_A_ROW
from brundage.scoring.place import LATE
from brundage.store.editions import get_edition
from brundage.store.picks import save_picks
from brundage.text.listings import FEWEST_PAPERS, listing_of, serial
from tests.support.curated import DAYS, EARLIER_DAYS, is_picked, scores_of
from tests.support.examples import examples_of, trained
from tests.support.fake_arxiv import FakeArxiv
from tests.support.papers import generate_papers, write_papers

PAPERS_A_DAY, PICKS_A_DAY = 100, 6
PAPERS = list(generate_papers(DAYS[:11], PAPERS_A_DAY))
EARLIER, TODAY = PAPERS[:-PAPERS_A_DAY], PAPERS[-PAPERS_A_DAY:]


@pytest.fixture
def skimmer(bot):
    """A curator who reads only the top of arXiv's page of recent papers."""
    bot.store(EARLIER)
    last = [p for n, p in enumerate(EARLIER) if n % PAPERS_A_DAY >= PAPERS_A_DAY - PICKS_A_DAY]
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "me", [Pick(paper.id, paper.day) for paper in last])
    bot.run("train", "me", "--prior", "none", "--no-fetch")
    bot.configure(feeds={"main": {"model": "me", "max_papers": 3, "min_papers": 3}})
    return bot


def test_the_place_is_learnt_whatever_the_order_of_the_file(skimmer, tmp_path):
    scores = scores_of(skimmer, "me", write_papers(tmp_path / "day.jsonl", TODAY))
    best = sorted(scores, key=scores.get)[-3:]
    assert set(best) <= {paper.id for paper in TODAY[-10:]}

    mixed = random.Random(0).sample(TODAY, len(TODAY))
    again = scores_of(skimmer, "me", write_papers(tmp_path / "mixed.jsonl", mixed))
    assert again == pytest.approx(scores, rel=1e-4)


def test_daily_score_and_explain_agree(skimmer, tmp_path):
    skimmer.store(TODAY)
    best = skimmer.run("daily", "--no-poll", "--date", str(TODAY[0].day), "--json").objects[0]
    alone = write_papers(tmp_path / "one.jsonl", [p for p in TODAY if p.id == best["id"]])
    assert scores_of(skimmer, "me", alone)[best["id"]] == pytest.approx(best["score"], abs=1e-3)
    assert LATE in skimmer.run("explain", best["id"]).out


def test_a_paper_that_review_has_to_fetch_is_scored_in_its_place(skimmer, tmp_path):
    *stored, last = TODAY
    skimmer.store(stored)
    skimmer.configure(feeds={"main": {"review": True}})
    skimmer.run("daily", "--no-poll", "--date", str(last.day))
    with FakeArxiv(skimmer.clock, [last]) as arxiv:
        arxiv.serve(skimmer)
        skimmer.run("outbox", "edit", "--add", last.id)
    with skimmer.context() as context, context.db.read() as tx:
        added = get_edition(tx, 1).edition.chosen[-1]
    scores = scores_of(skimmer, "me", write_papers(tmp_path / "day.jsonl", TODAY))
    assert added.score == pytest.approx(scores[last.id], abs=1e-3)


def test_a_few_papers_are_not_taken_for_the_end_of_their_day(skimmer, tmp_path):
    whole = scores_of(skimmer, "me", write_papers(tmp_path / "day.jsonl", TODAY))
    few = scores_of(skimmer, "me", write_papers(tmp_path / "few.jsonl", TODAY[45:50]))
    assert max(few.values()) < whole[TODAY[-1].id] / 5


@pytest.mark.parametrize(
    ("ending", "status"), [(b"", 0), (b"x\n" * MOST_BAD_LINES_IN_A_ROW, 2)], ids=["whole", "broken"]
)
def test_a_pipe_scores_as_a_file_does(bot, tmp_path, ending, status):
    file = write_papers(tmp_path / "day.jsonl", TODAY[:FEWEST_PAPERS])
    file.write_bytes(file.read_bytes() + ending)
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(file.read_bytes())
        piped = bot.run("score", "daily-papers", f"/dev/fd/{reading}", expect=status).out
    assert piped == bot.run("score", "daily-papers", file, expect=status).out
    assert len(piped.splitlines()) == 1 + FEWEST_PAPERS


def test_a_missing_file_prints_no_header(bot):
    assert bot.run("score", "daily-papers", "nowhere.jsonl", expect=2).out == ""


def test_picks_that_were_looked_up_alone_teach_nothing_about_the_place():
    def placed(paper):
        number = serial(paper.id)
        return paper if is_picked(paper) else replace(paper, listing=range(number - 9, number + 1))

    papers = map(placed, generate_papers(EARLIER_DAYS[:5], 40))
    assert not trained(examples_of(list(papers))).scorer.place_columns


def listings_learnt_from(bot, picks, others):
    bot.store([*picks, *others])
    with bot.context() as context:
        with context.db.write() as tx:
            save_picks(tx, "me", [Pick(paper.id, paper.day) for paper in picks])
        return {paper.listing for paper in stored_examples(context, "me").papers}


def test_the_ends_of_a_background_sample_count_against_no_prior(bot):
    sampled = [paper for paper in EARLIER if paper.day.weekday() == 3]
    assert listings_learnt_from(bot, EARLIER[::10], sampled) == {None}


def test_a_busy_curators_picks_are_no_listing_by_themselves(bot):
    sampled = [paper for paper in EARLIER[1::2] if paper.day.weekday() == 3]
    assert listings_learnt_from(bot, EARLIER[::2], sampled) == {None}


@given(
    st.sets(st.integers(1000, 1300), min_size=FEWEST_PAPERS),
    st.sets(st.integers(2000, 9999), max_size=5),
)
def test_papers_dated_to_the_wrong_day_do_not_move_a_listing(day, strays):
    assert listing_of([*strays, *day]) == range(min(day), max(day) + 1)


def test_old_style_ids_make_no_listing():
    assert listing_of(serial(f"hep-th/9901{number:03}") for number in range(99)) is None
