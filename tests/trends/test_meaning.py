"""What a term means, and which papers show it."""

from dataclasses import replace

import pytest

from brundage.trends.meaning import definition, expansion_of
from tests.support.papers import make_paper, write_papers
from tests.support.titles import Titles, week


def papers_with(*abstracts):
    return [make_paper(abstract=abstract) for abstract in abstracts]


@pytest.mark.parametrize(
    ("name", "sentence", "defines"),
    [
        ("ZipNet", "We study ZipNet, a network that packs its own weights as it learns.", True),
        ("ZipNet", "We study Fast ZipNet, a network that packs its weights as it learns.", False),
        ("ZipNet", "We study ZipNet-XL, a network that packs its weights as it learns.", False),
        ("ZipNet", "Packed networks such as ZipNet keep their weights small as they learn.", True),
        ("ZipNet", "ZipNet is a packed network that outperforms all others by 12% or more.", False),
        (
            "World Model",
            "World models learn to predict how an environment answers an action.",
            True,
        ),
        (
            "World Model",
            "To train a world model, a lot of video from many places is needed.",
            False,
        ),
    ],
)
def test_only_a_sentence_that_defines_the_term_is_quoted(name, sentence, defines):
    [paper] = papers_with(f"Much is known, e.g. Little. {sentence} Code is public.")
    assert definition(name, "", [], [paper]) == ((sentence, paper.id) if defines else ("", ""))


def test_an_acronym_gets_the_expansion_that_most_papers_give():
    usual = "We improve reinforcement learning with verifiable rewards (RLVR)."
    other = "We propose Really Large Video Reader (RLVR)."
    expansion = expansion_of("RLVR", papers_with(usual, usual, other))
    assert expansion == "reinforcement learning with verifiable rewards"
    assert expansion_of("RLVR", papers_with(usual, other)) == ""
    assert expansion_of("RLVR", papers_with(*["It is a good method (RLVR)."] * 3)) == ""


def test_examples_come_from_the_rising_sense_best_scored_first(bot, tmp_path):
    titles = Titles().ordinary(range(10), each=650)
    titles.plant("Feed-Forward Layers", dict.fromkeys(range(10), 6))
    titles.plant("Splatting", dict.fromkeys(range(10), 10))
    titles.plant("Splatting: Feed-Forward", {9: 12}).plant("Feed-Forward, Splatting", {9: 8})
    bot.store(titles.papers)

    [term] = bot.run("weekly", "--date", week(9), "--dry-run", "--json").objects

    assert (term["term"], term["companions"][0]) == ("Feed-Forward", "Splatting")
    file = write_papers(tmp_path / "rising.jsonl", titles.papers[-20:])
    rows = [line.split(",") for line in bot.run("score", "daily-papers", file).out.split()[1:]]
    scores = {paper_id: float(score) for paper_id, score in rows}
    best = sorted(scores.values(), reverse=True)[:3]
    assert [scores[paper_id] for paper_id in term["examples"]] == best


def test_a_broad_word_is_left_out_however_sure_its_rise(bot):
    titles = Titles().ordinary(range(10), each=300).plant("Evidence", dict.fromkeys(range(9), 20))
    bot.store(titles.plant("Evidence", {9: 90}).papers)
    assert bot.run("weekly", "--date", week(9), "--dry-run", "--json").objects == []


def test_a_verb_that_opens_titles_is_left_out(bot):
    papers = Titles().ordinary(range(10)).papers
    papers[-30:] = [replace(paper, title=f"Unleashing {paper.title}") for paper in papers[-30:]]
    bot.store(papers)
    assert bot.run("weekly", "--date", week(9), "--dry-run", "--json").objects == []
