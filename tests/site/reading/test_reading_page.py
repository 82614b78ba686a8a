import html
import re
from dataclasses import replace
from datetime import date
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.bot import Bot
from tests.support.fuzzing import examples, texts_of
from tests.support.papers import generate_papers, make_paper, weekdays
from tests.support.reader import chosen_ids, private_pages, reading_path, shown_ids
from tests.support.site import HOSTILE

DAYS = weekdays(date(2026, 3, 2), 2)
PAPERS = list(generate_papers(DAYS, 70))


@pytest.fixture
def page(bot):
    """Asks the reading page of a feed with two editions."""
    bot.configure(feeds={"main": {"papers_a_day": 4}})
    bot.store(PAPERS)
    for day in DAYS:
        chosen_ids(bot, day)
    link = reading_path(bot)
    with private_pages(bot) as client:
        yield lambda query="", **form: client.open(
            link + query, method="POST" if form else "GET", data=form
        )


def all_ids(page, query=""):
    reply = page(query)
    more = re.search(r'href="([^"]+)">More papers', reply.text)
    return shown_ids(reply) + (all_ids(page, html.unescape(more[1])) if more else [])


@pytest.mark.parametrize("batch", [2000, 25])
def test_more_leads_to_the_last_paper_in_order_of_score(bot, monkeypatch, batch):
    monkeypatch.setattr("brundage.editions.judge.PAPERS_PER_BATCH", batch)
    bot.configure(feeds={"main": {"papers_a_day": 4, "variety": False}})
    bot.store(PAPERS)
    chosen_ids(bot, DAYS[0])
    bot.configure(feeds={"main": {"papers_a_day": 100}})
    expected, link = chosen_ids(bot, DAYS[0], "--dry-run"), reading_path(bot)
    with private_pages(bot) as client:
        assert all_ids(lambda query: client.get(link + query)) == expected
    assert len(expected) == 70


def test_earlier_days_are_listed_and_open(page):
    assert f'href="?day={DAYS[0]}"' in page("?view=days").text
    assert set(all_ids(page, f"?day={DAYS[0]}")) == {paper.id for paper in PAPERS[:70]}


def test_a_rejected_paper_goes_at_once_and_comes_back_when_undone(page):
    before = all_ids(page)
    reply = page(thumb="less", paper=before[0])
    assert shown_ids(page(reply.location.partition("#")[0]))[0] == before[0]  # To be undone.
    assert all_ids(page) == before[1:]
    assert shown_ids(page("?view=muted")) == before[:1]
    page(thumb="undo", paper=before[0])
    assert all_ids(page) == before


def test_mutes_hide_papers_here_and_in_editions_until_undone(bot, page):
    before = all_ids(page)
    best = next(paper for paper in PAPERS if paper.id == before[0])
    page(kind="author", mute=best.authors[0].upper())
    page(kind="phrase", mute='"Segmentation"')
    gone = {p.id for p in PAPERS if "segmentation" in f"{p.title} {p.abstract}".lower()} | {best.id}
    assert all_ids(page) == [paper_id for paper_id in before if paper_id not in gone]
    assert gone.isdisjoint(chosen_ids(bot, DAYS[1], "--dry-run"))
    assert "muted on the reading page" in " ".join(
        bot.run("explain", best.id, "--model", "brundage-2017").out.split()
    )
    page(kind="author", unmute=best.authors[0].upper())
    page(kind="phrase", unmute="Segmentation")
    assert all_ids(page) == before


def test_what_was_liked_exports_as_bibtex_that_reads_back(bot, page, tmp_path):
    odd = make_paper("2603.00999", title=r"100% \input{x} } of A_B & C", authors=(HOSTILE, "Zoë"))
    bot.store([odd])
    liked = [odd.id, PAPERS[3].id]
    for paper_id in liked:
        page(thumb="more", paper=paper_id)
    page(thumb="less", paper=PAPERS[4].id)
    assert shown_ids(page("?view=liked")) == liked
    exported = page("?view=bibtex").text
    assert r"\input" not in exported
    (tmp_path / "liked.bib").write_text(exported)
    other = Bot(tmp_path / "other")
    assert "2 added" in other.run("picks", "add", "me", tmp_path / "liked.bib", "--no-fetch").out


def test_the_liked_page_says_that_it_leaves_out_works_not_on_arxiv(bot, tmp_path):
    (tmp_path / "a.bib").write_text("@book{a, title={Wooden Piers}, author={Ada Reed}}")
    bot.run("picks", "add", "me", tmp_path / "a.bib", "--no-fetch")
    bot.configure(feeds={"main": {"model": "me"}})
    link = reading_path(bot)
    with private_pages(bot) as client:
        assert "1 work not on arXiv" in client.get(f"{link}?view=liked").text


def test_outside_text_stays_text(bot, page):
    bot.store(
        [
            replace(paper, title=HOSTILE, abstract=HOSTILE, authors=(HOSTILE,))
            for paper in PAPERS[-9:]
        ]
    )
    page(kind="phrase", mute="<script>x</script>\0")
    assert page("?view=muted").text.count("<script") == 1
    assert page("?from=50").text.count("<script") == 1


def test_an_odd_request_gets_a_plain_answer(any_bot):
    any_bot.store(PAPERS[:1])
    chosen_ids(any_bot, DAYS[0])
    link = reading_path(any_bot)
    requests = [
        ("?day=2020-01-01", {}, 404),
        ("?day=soon", {}, 404),
        ("?view=../base", {}, 404),
        ("?from=-5", {}, 200),
        (f"?from={'9' * 30}", {}, 200),
        ("", {"thumb": "up", "paper": PAPERS[0].id}, 400),
        ("", {"thumb": "more", "paper": "2001.00001\0"}, 400),
        ("", {"kind": "phrase", "mute": " - "}, 400),
        ("", {"kind": "phrase", "mute": "x" * 201}, 400),
        ("", {"kind": "title", "mute": "x"}, 400),
    ]
    with private_pages(any_bot) as client:
        for query, form, status in requests:
            reply = client.open(link + query, method="POST" if form else "GET", data=form)
            assert reply.status_code == status, (query, form)


def test_an_edition_that_awaits_approval_is_not_shown(bot):
    bot.configure(feeds={"main": {"review": True}})
    bot.store(PAPERS[:5])
    chosen_ids(bot, DAYS[0])
    link = reading_path(bot)
    with private_pages(bot) as client:
        assert "No edition yet" in client.get(link).text


def test_undoing_likes_makes_more_skip_no_paper(bot, page):
    bot.run("thumb", "main", "more", *(paper.id for paper in PAPERS[:70]))
    liked, first = all_ids(page, "?view=liked"), page("?view=liked")
    for paper_id in liked[:3]:
        page(thumb="undo", paper=paper_id)
    more = html.unescape(re.search(r'href="([^"]+)">More papers', first.text)[1])
    assert shown_ids(first) + all_ids(page, more) == liked
    assert len(liked) == 70


ODD = texts_of("<zebra>", "\r\n", "\x00", "'", "%", "-1", "9" * 30, "0000-01-01", "²", most=3)
queries = st.fixed_dictionaries(
    {},
    optional={
        "view": st.sampled_from(["day", "days", "liked", "muted", "bibtex"]) | ODD,
        "day": st.just(str(DAYS[0])) | ODD,
        "from": st.integers().map(str) | ODD,
        "undoable": st.just(PAPERS[0].id) | ODD,
    },
)
forms = st.fixed_dictionaries(
    {
        "paper": st.just(PAPERS[0].id) | ODD,
        "kind": st.sampled_from(["author", "phrase"]) | ODD,
    },
    optional={"thumb": st.sampled_from(["more", "less", "undo"]) | ODD, "mute": ODD, "unmute": ODD},
)


@pytest.mark.hypothesis
def test_any_query_or_form_gets_a_page_or_a_refusal_and_stays_text(bot, page):
    @examples(quick=30, fuzz=1500)
    @given(queries.map(urlencode), forms)
    def check(query, form):
        bot.clock.advance(seconds=60)
        changed, shown = page(f"?{query}", **form), page(f"?{query}")
        assert changed.status_code in (303, 400)
        assert changed.headers.get("Location", "?").startswith("?")
        assert shown.status_code in (200, 404)
        assert "<zebra>" not in changed.text + shown.text

    check()
