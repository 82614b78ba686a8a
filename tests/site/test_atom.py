import json
from dataclasses import replace
from datetime import UTC, date, datetime

import feedparser
import lxml.etree
import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.config.site import SiteSettings
from brundage.domain import Entry, Verdict
from brundage.site.addresses import BUZZWORDS, feed_section
from brundage.site.content import Content, Day, Days, Feed, Weeks
from brundage.site.pages import site_files
from brundage.site.publicity import Curator
from brundage.store.site import Outline
from brundage.text.tex import readable
from brundage.trends.growth import Grown, Growth
from brundage.trends.term_records import TermRecord
from tests.support.fuzzing import examples
from tests.support.papers import make_paper
from tests.support.site import HOSTILE, build
from tests.support.stored_editions import make_day, make_week, store_editions

MONDAY = date(2026, 3, 2)


def parsed(file):
    feed = feedparser.parse(file.read_bytes())
    assert not feed.bozo, feed.bozo_exception
    assert feed.version == "atom10"
    assert feed.feed.id
    assert feed.feed.generator == "brundage"  # `picks sync` refuses to learn from such a feed.
    assert feed.feed.updated_parsed
    return feed


def test_pages_announce_every_feed_and_their_own_first(bot):
    bot.configure(feeds={"main": {"on_site": True}, "a--b": {"on_site": True}})
    site = build(bot)

    for folder in (site / "feeds/a--b", site / "buzzwords"):
        links = lxml.html.parse(folder / "index.html").xpath("//link[@rel='alternate']/@href")
        announced = [(folder / link).resolve() for link in links]
        assert announced[0] == folder / "atom.xml"
        assert sorted(announced) == sorted(site.rglob("*.xml"))
        assert len({parsed(file).feed.id for file in announced}) == 3


def test_each_pick_and_each_week_is_an_entry(bot):
    paper = make_paper(title=HOSTILE, abstract=f"So: {HOSTILE}")
    store_editions(bot, make_day([paper]), make_week(MONDAY, [paper]))
    site = build(bot)

    (entry,) = parsed(site / "feeds/main/atom.xml").entries
    (week,) = parsed(site / "buzzwords/atom.xml").entries

    assert (entry.title, entry.title_detail.type) == (HOSTILE, "text/plain")
    assert (entry.link, entry.author) == (paper.url, "First Author and Second Author")
    assert entry.published == "2026-03-03T12:00:00Z"
    assert week.title == "Week of 2 March 2026: world model"
    for content in (entry.content[0].value, week.content[0].value):
        assert HOSTILE in lxml.html.fromstring(content).text_content()


def test_a_clock_that_was_ahead_leaves_no_future_time(bot):
    bot.clock.advance(days=365)
    store_editions(bot, make_day([make_paper()]), make_week(date(2026, 2, 23), [make_paper()]))
    bot.clock.advance(days=-365)
    site = build(bot)

    assert parsed(site / "feeds/main/atom.xml").feed.updated == "2026-03-03T00:00:00Z"
    assert parsed(site / "buzzwords/atom.xml").entries[0].updated == "2026-03-02T00:00:00Z"


def test_ids_outlast_a_new_address_a_revision_and_a_withdrawal(bot):
    paper = make_paper()
    store_editions(bot, make_day([paper]))
    before = parsed(build(bot) / "feeds/main/atom.xml")

    bot.configure(site={"url": "https://example.org/papers"})
    bot.store([replace(paper, title="Second Thoughts", withdrawn=True)])
    after = parsed(build(bot) / "feeds/main/atom.xml")

    assert after.feed.id == before.feed.id
    assert (
        after.entries[0].id
        == before.entries[0].id
        == "urn:uuid:74403182-bab8-573d-94e1-816fec72dd21"
    )
    assert after.entries[0].title == "[Withdrawn] Second Thoughts"
    assert after.feed.link == "https://example.org/papers/feeds/main/index.html"


def test_a_catch_up_dates_each_entry_by_its_listing(bot):
    papers = [make_paper("2602.00001", date(2026, 2, 27)), make_paper("2603.00002", MONDAY)]
    store_editions(bot, make_day(papers, day=MONDAY))

    feed = parsed(build(bot) / "feeds/main/atom.xml")

    for entry, paper in zip(feed.entries, papers, strict=True):
        assert entry.published == entry.updated == f"{paper.day}T12:00:00Z"
    assert feed.feed.updated == "2026-03-03T12:00:00Z"


def test_a_feed_says_whose_taste_it_has_and_what_each_paper_found(bot):
    paper = make_paper(comments="Project page: https://example.github.io/thing")
    day = make_day([paper, make_paper("2603.00002"), make_paper("2602.00003", date(2026, 2, 24))])
    first, second, third = day.entries
    by_machine = replace(second, summary="Things work.", machine_written=True)
    entries = (first, by_machine, replace(third, verdict=Verdict.MISSED))
    store_editions(bot, replace(day, entries=entries))

    feed = parsed(build(bot) / "feeds/main/atom.xml")

    assert "the Hugging Face Daily Papers community" in feed.feed.subtitle
    assert feed.entries[0].summary == paper.abstract
    assert '"https://example.github.io/thing">Project' in feed.entries[0].content[0].value
    assert feed.entries[1].summary == "Things work. (Machine-written)"
    assert feed.entries[2].title.startswith("[Missed at first]")
    assert feed.entries[2].published.startswith("2026-03-03")


def rendered(text):
    paper = make_paper(title=f"T {text}", abstract=f"A {text}", authors=(text,), categories=(text,))
    outline = Outline((), 1, 0, MONDAY, MONDAY, 9, "m", 1, datetime(2026, 3, 3, tzinfo=UTC))
    curator = Curator(text, text)
    day = Day(outline, curator, [Entry(paper, 0.9, Verdict.PASSED, text, summary=text)], [])
    feed = Feed(feed_section("main", text), BUZZWORDS, curator, None)
    week = make_week(MONDAY, [paper], [text])
    buzzword = replace(week.buzzwords[0], meaning=text, expansion=text, companions=(text,))
    week = replace(week, buzzwords=(buzzword,))
    term = TermRecord(text, ((week, buzzword),), buzzword.state, MONDAY, (1,))
    grown = [Grown(text, text, [0, 0.1], 0, 0.1)]
    content = Content(
        SiteSettings(),
        [Days(feed, [outline], None, None)],
        [Weeks(feed, [outline], [week], [term])],
        Growth(["2025", "2026"], [False, True], ("2025", "2026"), grown, grown),
        read_day=lambda _: day,
        read_week=lambda _: week,
    )
    return {file.path: file.render() for file in site_files(content)}


_PIECES = st.sampled_from([*"<>&\"'\x00\x0b\x1b\x85\u2028\u202e\ufffe", "</p>", "<!--", "{{ 7 }}"])


@given(st.lists(_PIECES | st.text(max_size=5), min_size=1, max_size=8).map("".join))
@example(HOSTILE)
@examples(quick=10, fuzz=300)  # Each compiles every template.
@pytest.mark.slow
def test_any_text_stays_text(text):
    files, title = rendered(text), readable(f"T {text}")

    for path, content in files.items():
        if path.endswith(".xml"):
            lxml.etree.fromstring(content.encode())
        assert not set(content) & set("\x00\x0b\x1b\x85\u202e\ufffe")
    (link,) = lxml.html.fromstring(files["index.html"]).xpath("//h2/a")
    assert (link.text, len(link)) == (title, 0)
    index = files["feeds/main/2026-03.js"]
    assert "<" not in index
    (edition,) = json.loads(index.removeprefix("addEditions(").removesuffix(");\n"))
    assert edition["papers"][0]["title"] == title
