from dataclasses import replace
from datetime import date

import lxml.html
import pytest

from brundage.domain import Verdict
from brundage.site.wording import byline
from tests.support.papers import generate_papers, make_paper, weekdays
from tests.support.site import broken_links, build, contents, text_of
from tests.support.stored_editions import make_day, make_week, store_editions

MONDAY = date(2026, 3, 2)


def test_front_page_shows_the_latest_picks_and_then_the_near_misses(any_bot):
    pick = make_paper(
        title=r"Fast $\alpha$-Trees",
        authors=(r"Kurt G\"odel", "Ada Lovelace"),
        comments="Code: github.com/example/trees",
    )
    miss = make_paper("2603.00002", title="Nearly There")
    older = make_paper("2603.00000", MONDAY, title="Yesterday's News")
    store_editions(
        any_bot, make_day([older]), make_day([pick, miss], [Verdict.PASSED, Verdict.NO_ROOM])
    )

    front = build(any_bot) / "index.html"

    above, below = text_of(front).split("Below the line")
    assert "Tuesday 3 March 2026 1 pick from 100 new papers" in above
    assert "Fast α-Trees Kurt Gödel and Ada Lovelace" in above
    assert "A very likely pick 90% chance that Daily Papers picks it Reason 0." in above
    assert "Nearly There" in below
    assert "the list was full" in below
    assert "Yesterday" not in above + below
    page = lxml.html.parse(front)
    assert page.xpath("//details[@class='abstract'][not(@open)]/p/text()")[0] == pick.abstract
    assert {pick.url, "https://github.com/example/trees"} <= set(page.xpath("//a/@href"))


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_elsewhere(bot):
    bot.configure(feeds={"main": {"on_site": True}, "a--b.c": {"on_site": True}})
    papers = list(generate_papers(weekdays(date(2025, 12, 29), 6), 1))
    store_editions(bot, *(make_day([paper]) for paper in papers), make_week(MONDAY, papers[:2]))

    site = build(bot)

    assert broken_links(site) == []
    for file in site.rglob("*.html"):
        loaded = lxml.html.parse(file).xpath("//@src | //link/@href")
        assert loaded
        assert not any(":" in address or address.startswith("/") for address in loaded)
    assert "url(" not in contents(site)["assets/style.css"]
    assert papers[0].title in text_of(site / "feeds/main/2025-12.html")


def test_a_bot_that_has_posted_nothing_has_a_whole_site(bot):
    site = build(bot)

    assert "No edition yet" in text_of(site / "index.html")
    assert broken_links(site) == []


def test_a_catch_up_with_no_picks_says_so(bot):
    store_editions(bot, make_day([make_paper()], [Verdict.BELOW_THRESHOLD], first_day=MONDAY))

    text = text_of(build(bot) / "index.html")

    assert "Nothing was picked from 100 new papers listed since 2 March 2026." in text


def test_a_week_shows_its_terms_with_curves_and_papers(bot):
    store_editions(bot, make_week(MONDAY, [make_paper(title="Worlds Within")]))

    page = build(bot) / "buzzwords/2026-03-02.html"

    assert "world model 21 titles this week, usually 2.5." in text_of(page)
    assert "Worlds Within" in text_of(page)
    assert lxml.html.parse(page).xpath("//svg/@aria-label")[0].endswith("0, 2, 9, 21")


def test_the_buzzwords_open_on_the_latest_week_that_had_any(bot):
    quiet = make_week(date(2026, 3, 9), [], terms=[])
    store_editions(bot, make_week(MONDAY, [make_paper()]), quiet)

    site = build(bot)

    assert "world model" in text_of(site / "buzzwords/index.html")
    assert "No term has stood out since" in text_of(site / "buzzwords/index.html")
    assert "no term stood out" in text_of(site / "buzzwords/2026-03-09.html")


def test_the_site_shows_what_daily_chose(bot):
    papers = {paper.id: paper for paper in generate_papers([MONDAY], 40)}
    bot.store(papers.values())
    chosen = bot.run("daily", "--no-poll", "--date", MONDAY, "--json").objects

    page = lxml.html.parse(build(bot) / "index.html")

    assert chosen
    assert page.xpath("//ol//h2/a/text()") == [papers[pick["id"]].title for pick in chosen]
    assert len(page.xpath("//section//h3")) == 5


def test_a_later_withdrawal_is_marked_wherever_the_paper_stands(bot):
    paper = make_paper("2603.00000", MONDAY, title="Too Good to Be True")
    store_editions(bot, make_day([paper]), make_day([make_paper()]), make_week(MONDAY, [paper]))
    assert not any("Withdrawn" in text for text in contents(build(bot)).values())

    bot.store([replace(paper, withdrawn=True)])

    naming = [text for text in contents(build(bot)).values() if paper.title in text]
    assert len(naming) == 9
    assert all("Withdrawn" in text for text in naming)


def test_invented_papers_are_marked_and_link_nowhere(bot):
    paper = make_paper("9912.00001", title="Made Up", comments="github.com/example/made-up")
    store_editions(bot, make_day([paper]), make_week(MONDAY, [paper]))

    for text in contents(build(bot)).values():
        assert "arxiv.org/abs" not in text
        assert "github.com" not in text
        assert "Made Up" not in text or "Invented" in text


def test_a_topic_feed_speaks_of_closeness_and_keeps_its_description_to_itself(bot):
    topic = {"keywords": ["walking", "grasping"], "description": "My secret plan."}
    bot.configure(feeds={"robots": {"on_site": True, "topic": topic}})
    store_editions(bot, make_day([make_paper()], feed="robots", model="topic", model_version=None))

    site = build(bot)

    assert "Very close to the topic" in text_of(site / "index.html")
    assert "curator" not in text_of(site / "index.html")
    assert "one topic: walking, grasping." in text_of(site / "index.html")
    assert "has no track record" in text_of(site / "feeds/robots/record.html")
    assert not any("secret plan" in text for text in contents(site).values())
    assert broken_links(site) == []

    bot.configure(feeds={"robots": {"topic": {"name": "robots"}}})
    assert not any("grasping" in text for text in contents(build(bot)).values())


def test_a_feed_with_its_own_categories_has_its_own_buzzwords(bot):
    bot.configure(feeds={name: {"on_site": True} for name in ("stars", "main", "quiet")})
    stars = make_week(MONDAY, [make_paper()], ["quasar"], feed="stars")
    store_editions(bot, replace(stars, categories=("astro-ph.GA",)), make_week(MONDAY, []))

    site = build(bot)

    assert "quasar" not in text_of(site / "buzzwords/index.html")
    assert "in astro-ph.GA" in text_of(site / "feeds/stars/buzzwords/index.html")
    assert (site / "feeds/stars/buzzwords/terms/quasar.html").exists()
    assert broken_links(site) == []

    bot.configure(feeds={"stars": {"on_site": False}})
    assert not (build(bot) / "feeds/stars").exists()


def test_every_term_gets_a_page_of_its_own_inside_the_folder(bot):
    terms = ["C++", "C#", "../../up", "Schrödinger bridge", "世界", "long" * 100]
    store_editions(bot, make_week(MONDAY, [make_paper()], terms))

    site = build(bot)

    assert len(list((site / "buzzwords/terms").iterdir())) == len(terms)
    assert broken_links(site) == []


@pytest.mark.parametrize(
    ("number", "expected"),
    [(0, ""), (1, "A0"), (3, "A0, A1 and A2"), (3000, "A0, A1, A2, A3, A4, A5 and 2,994 others")],
)
def test_bylines(number, expected):
    assert byline([f"A{index}" for index in range(number)]) == expected
