"""A score depends on the paper and the model alone, and not on where the paper is listed."""

import os
from dataclasses import replace

import pytest

from brundage.papers.files import MOST_BAD_LINES_IN_A_ROW
from tests.support.curated import DAYS, scores_of
from tests.support.papers import generate_papers, write_papers

TODAY = list(generate_papers(DAYS[:1], 60))


def test_a_paper_scores_the_same_whatever_its_id_and_its_company(bot, tmp_path):
    def score_of(paper, company):
        file = write_papers(tmp_path / "papers.jsonl", [*company, paper])
        return scores_of(bot, "daily-papers", file)[paper.id]

    *others, last = TODAY
    alone = score_of(last, [])
    assert score_of(last, others) == pytest.approx(alone, rel=1e-4)
    assert score_of(replace(last, id=others[30].id), others[31:]) == pytest.approx(alone, rel=1e-4)


def test_daily_and_score_agree(bot, tmp_path):
    alone = scores_of(bot, "daily-papers", write_papers(tmp_path / "day.jsonl", TODAY[::-1]))
    bot.store(TODAY)
    bot.configure(feeds={"main": {"min_papers": 3}})
    best = bot.run("daily", "--no-poll", "--date", str(DAYS[0]), "--json").objects[0]
    assert best["score"] == pytest.approx(alone[best["id"]], abs=1e-3)


@pytest.mark.parametrize(
    ("ending", "status"), [(b"", 0), (b"x\n" * MOST_BAD_LINES_IN_A_ROW, 2)], ids=["whole", "broken"]
)
def test_a_pipe_scores_as_a_file_does(bot, tmp_path, ending, status):
    file = write_papers(tmp_path / "day.jsonl", TODAY[:30])
    file.write_bytes(file.read_bytes() + ending)
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(file.read_bytes())
        piped = bot.run("score", "daily-papers", f"/dev/fd/{reading}", expect=status).out
    assert piped == bot.run("score", "daily-papers", file, expect=status).out
    assert len(piped.splitlines()) == 31


def test_a_missing_file_prints_no_header(bot):
    assert bot.run("score", "daily-papers", "nowhere.jsonl", expect=2).out == ""
