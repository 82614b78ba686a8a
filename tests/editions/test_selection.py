import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.config.feeds import FeedSettings
from brundage.domain import Verdict
from brundage.editions.select import ruling, select_papers
from tests.support.papers import generate_papers, make_paper


def select(scores, alike=lambda row, chosen: False, posted=(), fields=None, **rules):
    papers = [
        make_paper(f"2603.{row:05}", **(fields or {}).get(row, {})) for row in range(len(scores))
    ]
    return select_papers(papers, scores, FeedSettings(**rules), posted, alike)


def chosen(verdicts):
    return [row for row, verdict in verdicts.items() if verdict.chosen]


@given(
    st.lists(st.floats(0, 1), max_size=30), st.floats(0, 1), st.integers(0, 5), st.integers(5, 10)
)
def test_the_best_are_chosen_within_the_bounds(scores, threshold, least, most):
    verdicts = select(scores, threshold=threshold, min_papers=least, max_papers=most)
    passing = sum(score >= threshold for score in scores)
    expected = sorted(scores, reverse=True)[: min(max(passing, least), most)]
    assert [scores[row] for row in chosen(verdicts)] == expected
    assert len(verdicts) == len(scores)


def test_always_takes_a_place_and_never_wins_over_everything():
    fields = {0: {"title": "A Survey"}, 3: {"title": "Ferries"}, 4: {"title": "Ferries: A Survey"}}
    rules = {"always_keywords": ["ferries"], "never_keywords": ["survey"], "max_papers": 2}
    assert list(select([0.9, 0.8, 0.7, 0.1, 0.1], fields=fields, **rules).items()) == [
        (1, Verdict.PASSED), (3, Verdict.ALWAYS),
        (0, Verdict.NEVER), (2, Verdict.NO_ROOM), (4, Verdict.NEVER),
    ]  # fmt: skip


def test_the_minimum_is_never_made_up_with_withdrawn_or_posted_papers():
    assert chosen(
        select([0.9, 0.8, 0.1], posted={"2603.00000"}, fields={1: {"withdrawn": True}})
    ) == [2]


def test_a_look_alike_gives_way_unless_the_minimum_needs_it():
    def alike(row, others):
        return row == 1 and 0 in others

    assert chosen(select([0.9, 0.8, 0.7], alike, min_papers=0)) == [0, 2]
    assert chosen(select([0.9, 0.8, 0.7], alike, min_papers=3)) == [0, 1, 2]
    assert chosen(select([0.9, 0.8, 0.7], alike, min_papers=0, variety=False)) == [0, 1, 2]


def test_a_near_copy_of_a_chosen_paper_is_left_out_of_the_thread(bot):
    one, other = generate_papers([make_paper().day], 2)
    bot.store(
        [one, other, make_paper("2603.00009", title=f"{one.title} II", abstract=one.abstract)]
    )
    bot.configure(feeds={"main": {"threshold": 0, "min_papers": 0}})
    ids = {
        line["id"] for line in bot.run("daily", "--no-poll", "--date", one.day, "--json").objects
    }
    assert other.id in ids
    assert len(ids) == 2


@pytest.mark.parametrize(
    ("keyword", "title", "matches"),
    [
        ("world model", "Learning World-Models", True),
        ("RAG", "Average Leverage", False),
        ("C++", "Fast C++ Kernels", True),
        ("Schrödinger bridge", r"Schr\"odinger Bridges", True),
        ("diffusion policy", "Scaling Diffusion Policies", True),
        ("Lukasiewicz logic", "On Łukasiewicz Logic", True),
        ("a.c", "abc", False),
    ],
)
def test_keywords_match_whole_words(keyword, title, matches):
    assert bool(ruling(make_paper(title=title), FeedSettings(never_keywords=[keyword]))) == matches


@pytest.mark.parametrize(
    ("name", "matches"),
    [("first äuthor", True), ("Author, First Q.", True), ("First Autho", False), ("Author", False)],
)
def test_authors_match_whole_names(name, matches):
    assert bool(ruling(make_paper(), FeedSettings(always_authors=[name]))) == matches


def test_a_common_keyword_takes_a_third_of_a_full_thread():
    fields = {row: {"title": "World Models"} for row in range(10, 20)}
    verdicts = select([0.9] * 10 + [0.1] * 10, fields=fields, always_keywords=["world model"])
    assert chosen(verdicts) == [*range(7), 10, 11, 12]


def test_keywords_fill_the_room_that_is_left_but_not_the_minimum():
    fields = {row: {"title": "World Models"} for row in range(10, 20)}
    verdicts = select([0.3] * 10 + [0.1] * 10, fields=fields, always_keywords=["world model"])
    assert chosen(verdicts) == [0, 1, 2, *range(10, 17)]


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), max_size=30), st.integers(1, 12))
def test_papers_a_day_gives_that_many_whatever_the_scores(rows, wanted):
    fields = {row: {"title": "Ferries"} for row, (_, matches) in enumerate(rows) if matches}
    scores = [score for score, _ in rows]
    verdicts = select(scores, fields=fields, papers_a_day=wanted, always_keywords=["ferries"])
    assert len(chosen(verdicts)) == min(wanted, len(rows))


@pytest.mark.parametrize(
    ("feed", "cause"),
    [
        ({"papers_a_day": 5, "threshold": 0.2}, "either papers_a_day or threshold"),
        ({"papers_a_day": 0}, "feeds.main.papers_a_day"),
        ({"categories": ["cs.XX"]}, "not an arXiv category"),
        ({"categories": ["cs.CR"], "never_categories": ["cs"]}, "never_categories rules it out"),
    ],
)
def test_rules_that_cannot_hold_are_refused(bot, feed, cause):
    bot.configure(feeds={"main": feed})
    assert cause in bot.run("daily", "--no-poll", expect=2).err


def test_each_feed_reads_its_own_categories(bot):
    listed = [("cs.LG",), ("cs.CR", "cs.LG"), ("cs.CR",), ("astro-ph.GA",), ("cs.LG", "cs.CV")]
    papers = [make_paper(f"2603.0000{n}", categories=each) for n, each in enumerate(listed)]
    bot.store(papers)
    rules = {
        "main": {},
        "security": {"categories": ["cs.cr"]},
        "sky": {"categories": ["astro-ph"]},
        "text": {"never_categories": ["cs.CV", "cs.CR"]},
    }
    bot.configure(feeds={name: feed | {"papers_a_day": 9} for name, feed in rules.items()})
    result = bot.run("daily", "--no-poll", "--date", papers[0].day, "--json")
    read = {
        name: sorted(int(line["id"][-1]) for line in result.objects if line["feed"] == name)
        for name in rules
    }
    assert read == {"main": [0, 1, 4], "security": [1, 2], "sky": [3], "text": [0]}
    assert "sky: chose 1 of 1 paper" in result.err
    assert "never_categories leave it out" in bot.run("explain", papers[3].id, "--feed", "text").out
