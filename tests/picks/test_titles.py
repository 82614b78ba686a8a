"""Entries with no id, or a wrong one: searched for on arXiv, or kept to teach by their text."""

from dataclasses import replace
from datetime import date

import pytest

from brundage.store.papers import count_papers, get_papers
from tests.support.fake_arxiv import FakeArxiv
from tests.support.loopback import Reply
from tests.support.papers import generate_papers, make_paper, weekdays
from tests.support.picks import bibtex, recorded

PAPERS = list(generate_papers(weekdays(date(2026, 2, 23), 7), 40))
PIERS = make_paper(title="Maintenance of Wooden Piers", authors=("Ada Reed", "Bo Stone"))


@pytest.fixture
def arxiv(bot):
    with FakeArxiv(bot.clock, PAPERS) as fake:
        fake.serve(bot)
        yield fake


def add(bot, path, *options):
    return bot.run("picks", "add", "me", path, *options)


def searches(arxiv):
    queries = (request.query.get("search_query", "") for request in arxiv.requests)
    return [query for query in queries if "ti:" in query]


def test_titles_are_searched_for_several_to_a_request_and_once(bot, arxiv, write):
    path = write("a.bib", bibtex([*PAPERS[:25], PIERS]))
    said = add(bot, path).out
    assert "25 papers found (25 matched by title): 25 added, 0 already known, 1 not on" in said
    assert recorded(bot).keys() == {paper.id for paper in PAPERS[:25]}
    assert "0 added, 25 already known" in add(bot, path).out
    assert len(searches(arxiv)) == 2


@pytest.mark.parametrize(
    ("listed", "cited"),
    [
        ("Don't Stop Pre-Training: Lanterns 2.0 AND Piers (Again)?", None),
        (
            r"$\alpha$-Lanterns on Erd\H{o}s Graphs of Any Size",
            "α-lanterns on Erdős graphs of any size",
        ),
        ('The "Lantern" Problem: ti:piers OR all:docks', None),
        ("Deep Lanterns", None),
    ],
)
def test_a_titles_punctuation_is_no_part_of_the_query(bot, arxiv, write, listed, cited):
    paper = make_paper("2603.09999", title=listed)
    arxiv.add(paper)
    add(bot, write("a.bib", bibtex([replace(paper, title=cited or listed)])))
    assert list(recorded(bot)) == [paper.id]


@pytest.mark.parametrize(
    "changes",
    [
        {"authors": ("Cy Wells",)},
        {"authors": ("Zoe Reed", "Yan Stone")},
        {"title": "Maintenance of Wooden Piers, Revisited"},
    ],
)
def test_a_result_is_accepted_only_where_title_and_authors_agree(bot, arxiv, write, changes):
    arxiv.add(replace(PIERS, **changes))
    add(bot, write("a.bib", bibtex([PIERS])))
    assert not recorded(bot)


def test_a_common_phrase_does_not_crowd_out_the_paper(bot, arxiv, write):
    arxiv.add(replace(PIERS, id="2602.90000", day=date(2026, 2, 2)))
    for number in range(1, 160):
        arxiv.add(
            make_paper(f"2602.9{number:04}", date(2026, 2, 3), title=f"{PIERS.title} {number}")
        )
    add(bot, write("a.bib", bibtex([PIERS])))
    assert list(recorded(bot)) == ["2602.90000"]


def test_a_search_that_failed_is_made_up_for(bot, arxiv, write):
    arxiv.search_down = Reply("Rate exceeded", 429)
    add(bot, write("a.bib", bibtex(PAPERS[:3])), "--not-this")
    arxiv.search_down = None
    bot.run("picks", "sync", "me")
    assert bot.run("picks", "list", "me").out.count("[not this]") == len(recorded(bot)) == 3


def test_prose_and_bookmarks_are_not_sent_to_arxiv(bot, arxiv, write):
    notes = f"My own secret idea for a paper\n\n- {PAPERS[0].title} [[pdf]](https://example.org)"
    add(bot, write("a.md", notes))
    add(bot, write("a.html", '<a href="https://example.org">The secret page of my bank</a>'))
    assert list(recorded(bot)) == [PAPERS[0].id]
    assert "secret" not in str(searches(arxiv))


def test_an_id_that_turns_out_to_be_another_works_is_dropped(bot, arxiv, write):
    wrong, renamed = replace(PAPERS[1], id=PAPERS[0].id), replace(PAPERS[2], title="Another Name")
    add(bot, write("a.bib", bibtex([wrong, renamed], ids=True)), "--no-fetch")
    assert "another work's" in bot.run("picks", "sync", "me").err
    assert recorded(bot).keys() == {PAPERS[1].id, PAPERS[2].id}


def test_a_work_not_on_arxiv_is_listed_and_removed_but_is_no_pick_or_paper(any_bot, write):
    path = write("a.bib", bibtex([PIERS, make_paper(title="A History of Docks")], abstracts=True))
    assert "learns from the text of 2" in add(any_bot, path, "--no-fetch").out
    lines = any_bot.run("picks", "list", "me").out.splitlines()
    assert all("[not on arXiv]" in line for line in lines)
    assert not recorded(any_bot)
    with any_bot.context() as context, context.db.read() as tx:
        assert not count_papers(tx)
        assert not get_papers(tx, [line.split()[0] for line in lines])
    assert "Removed 1 " in any_bot.run("picks", "remove", "me", lines[0].split()[0]).out
    assert "Removed 1 " in any_bot.run("picks", "remove", "me", path).out


@pytest.mark.parametrize("title", ["Piers", "木造桟橋の維持管理"])
def test_a_work_whose_title_cannot_be_searched_for_still_teaches(bot, arxiv, write, title):
    path = write("a.bib", bibtex([replace(PIERS, title=title)], abstracts=True))
    assert "learns from the text of 1" in add(bot, path).out


@pytest.mark.parametrize(
    ("feeds", "section"),
    [
        ({"main": {"model": "me"}, "other": {"categories": ["cs.CR"]}}, "[arxiv]"),
        ({"main": {"model": "me", "categories": ["cs.LG"]}}, "[feeds.main]"),
        ({"main": {"model": "me", "categories": ["cs.CR"]}}, None),
    ],
)
def test_the_category_hint_is_about_the_curators_own_feed(bot, feeds, section):
    papers = [replace(paper, categories=("cs.CR", "cs.LG")) for paper in PAPERS[:5]]
    bot.store(papers)
    bot.configure(feeds=feeds)
    said = bot.run("picks", "add", "me", *(paper.id for paper in papers), "--no-fetch").err
    assert (f"under {section}" in said and '"cs.CR"]' in said) if section else not said
