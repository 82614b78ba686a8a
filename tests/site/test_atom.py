import json
from dataclasses import replace
from datetime import UTC, date, datetime

import feedparser
import lxml.etree
import lxml.html
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.config.site import SiteSettings
from brundage.site.addresses import feed_section
from brundage.site.content import Content, Day, Feed, Week
from brundage.site.pages import site_files
from brundage.text.tex import readable
from brundage.trends.long_view_cache import LongView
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


def rendered(text):
    paper = make_paper(title=f"T {text}", abstract=f"A {text}", authors=(text,), categories=(text,))
    edition, now = make_day([paper]), datetime(2026, 3, 3, tzinfo=UTC)
    edition = replace(edition, entries=(replace(edition.entries[0], reason=text),))
    days = (Day.of(edition, now, near_misses=5),)
    feed = Feed(feed_section("main", text), days, None, None)
    weeks = (Week(make_week(MONDAY, [paper], [text]), now),)
    view = LongView(["2025", "2026"], [False, True], {text: [0, 0.1]}, {text: [0.5, 0.5]})
    content = Content(SiteSettings(), (feed,), weeks, view)
    return {file.path: file.render() for file in site_files(content)}


_PIECES = st.sampled_from([*"<>&\"'\x00\x0b\x1b\x85\u2028\u202e\ufffe", "</p>", "<!--", "{{ 7 }}"])


@given(st.lists(_PIECES | st.text(max_size=5), min_size=1, max_size=8).map("".join))
@example(HOSTILE)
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
    assert json.loads(index.removeprefix("addPicks(").removesuffix(");\n"))[0]["title"] == title
