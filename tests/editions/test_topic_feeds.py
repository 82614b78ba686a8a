import csv
import io
from dataclasses import replace
from datetime import date

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.papers import make_paper, write_papers

DAY, QUIET_DAY, LONG_AGO = date(2026, 3, 3), date(2026, 3, 2), date(2025, 5, 6)

TEXTS = {
    "legs": (
        "A Quadruped That Climbs Stairs",
        "Our legged machine learns agile gaits on rough terrain in simulation, and its whole-body "
        "controller transfers to real hardware.",
    ),
    "hands": (
        "Dexterous Grasping From Teleoperated Demonstrations",
        "A visuomotor policy drives a gripper with tactile sensing through contact-rich insertion.",
    ),
    "voice": (
        "Streaming ASR for Accented Talkers",
        "A conformer acoustic model lowers the word error rate on noisy spoken utterances.",
    ),
    "tumour": (
        "Tumour Segmentation in Brain MRI",
        "A U-Net delineates lesions in clinical scans of patients, and radiologists agree with it.",
    ),
    "regret": (
        "Tight Regret Bounds for Linear Bandits",
        "We prove matching upper and lower bounds for an optimistic algorithm.",
    ),
    "market": (
        "Detecting Price Manipulation in Stock Markets",
        "We flag fraud by traders in financial transactions and order books.",
    ),
}
IDS = {name: f"2603.0000{number}" for number, name in enumerate(TEXTS, 1)}
PAPERS = {
    name: make_paper(IDS[name], DAY, title=title, abstract=abstract)
    for name, (title, abstract) in TEXTS.items()
}
EXAMPLE = make_paper(
    "2505.00001",
    LONG_AGO,
    title="Humanoid Locomotion With Reinforcement Learning",
    abstract="A bipedal robot learns to walk over uneven terrain, with sim-to-real transfer.",
)
ROBOTS = {"keywords": ["robot", "manipulation", "locomotion"]}


def chosen(bot, day=DAY):
    run = bot.run("daily", "--no-poll", "--date", day, "--dry-run", "--json")
    names = {paper_id: name for name, paper_id in IDS.items()}
    return {names.get(row["id"], row["id"]): row["score"] for row in run.objects}


def follow(bot, topic, **rules):
    bot.store(PAPERS.values())
    bot.configure(feeds={"mine": {"topic": topic, **rules}})


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        (ROBOTS, {"legs", "hands"}),
        ({"keywords": "speech recognition"}, {"voice"}),
        ({"description": "Finding cancer in medical imaging."}, {"tumour"}),
        ({"keywords": ["sourdough", "patisserie"]}, set()),
        ({"description": "Baking sourdough bread for patients"}, set()),
    ],
)
def test_a_topic_finds_papers_that_use_other_words_and_no_others(bot, topic, expected):
    follow(bot, topic)
    assert set(chosen(bot)) == expected


def test_a_day_with_nothing_on_the_topic_posts_nothing(any_bot):
    any_bot.store([replace(PAPERS[name], day=QUIET_DAY) for name in ("tumour", "regret", "market")])
    any_bot.configure(feeds={"mine": {"topic": ROBOTS}})
    assert any_bot.run("daily", "--no-poll", "--date", QUIET_DAY).out == ""


def test_a_name_too_new_to_have_a_vector_is_found_by_one_mention(bot):
    follow(bot, {"keywords": ["Zyxformer"]})
    bot.store([make_paper("2603.00099", DAY, abstract="We also compare with zyxformers.")])
    assert set(chosen(bot)) == {"2603.00099"}


def test_the_only_keyword_in_a_title_is_enough_however_common(bot):
    follow(bot, {"keywords": ["LLM"]})
    bot.store([replace(PAPERS["tumour"], id="2603.00099", title="LLMs and Brain Tumours")])
    assert set(chosen(bot)) == {"2603.00099"}


def test_categories_and_other_papers_do_not_move_a_score(bot):
    follow(bot, ROBOTS, threshold=0, variety=False)
    bot.store([replace(PAPERS["regret"], id="2603.00099", day=QUIET_DAY, categories=("cs.RO",))])
    assert chosen(bot, QUIET_DAY)["2603.00099"] == pytest.approx(chosen(bot)["regret"])


def test_the_thread_says_which_words_put_a_paper_on_the_topic(bot):
    follow(bot, {"keywords": ["speech recognition", "word error rate"]})
    thread = bot.run("daily", "--no-poll", "--date", DAY).out
    assert "Why: On your topic: word error rate." in thread


def test_examples_are_fetched_once_for_all_feeds_and_kept(any_bot):
    other = replace(PAPERS["voice"], id="2505.00002", day=LONG_AGO)
    follow(any_bot, {"examples": [f"https://arxiv.org/pdf/{EXAMPLE.id}v2"]})
    any_bot.configure(feeds={"sound": {"topic": {"examples": [other.id]}}})
    with FakeArxiv(any_bot.clock, [EXAMPLE, other]) as arxiv:
        arxiv.serve(any_bot)
        assert set(chosen(any_bot)) == set(chosen(any_bot)) == {"legs", "voice"}
        assert len(arxiv.request_times) == 1


def test_keywords_carry_the_feed_while_arxiv_is_unreachable(bot):
    follow(bot, ROBOTS | {"examples": [EXAMPLE.id]})
    run = bot.run("daily", "--no-poll", "--date", DAY, "--json")
    assert len(run.objects) == 2
    assert EXAMPLE.id in run.err


def test_a_topic_with_nothing_to_go_on_says_so_and_holds_up_no_other_feed(bot):
    follow(bot, {"examples": [EXAMPLE.id]})
    bot.configure(feeds={"robots": {"topic": ROBOTS}})
    run = bot.run("daily", "--no-poll", "--date", DAY, "--json", expect=2)
    assert "feeds.mine.topic: none of its examples" in run.err
    assert {row["feed"] for row in run.objects} == {"robots"}


def test_what_the_operator_adds_and_drops_steers_the_topic(bot):
    follow(bot, ROBOTS, threshold=0, variety=False)
    before = chosen(bot)
    bot.run("picks", "add", "mine", IDS["hands"], "--not-this", "--no-fetch")
    after_drop = chosen(bot)
    bot.run("picks", "add", "mine", IDS["market"], "--no-fetch")
    assert before.keys() - after_drop.keys() == {"hands"}
    assert after_drop["legs"] > 0.5
    assert chosen(bot)["market"] > after_drop["market"]


def test_score_takes_a_topic_feed_on_an_empty_database(bot):
    bot.configure(feeds={"mine": {"topic": ROBOTS}})
    file = write_papers(bot.folder / "papers.jsonl", PAPERS.values())
    rows = csv.DictReader(io.StringIO(bot.run("score", "mine", file).out))
    assert {row["id"] for row in rows if float(row["score"]) > 0.5} == {IDS["legs"], IDS["hands"]}


@pytest.mark.parametrize(
    ("topic", "cause"),
    [
        ({}, "needs keywords, a description or examples"),
        ({"description": " ... "}, "needs keywords, a description or examples"),
        ({"keywords": ["robot", "++"]}, "has no word in it"),
        ({"examples": [2401.1002]}, "in quotes"),
        ({"examples": ["10.1038/s41586"]}, "no arXiv id or link"),
        ({"keyword": ["robot"]}, "keywords"),
    ],
)
def test_a_bad_topic_is_refused_with_its_cause(bot, topic, cause):
    bot.configure(feeds={"mine": {"topic": topic}})
    assert cause in bot.run("daily", "--no-poll", expect=2).err
