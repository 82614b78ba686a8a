from dataclasses import replace

import pytest

from brundage.config.settings import Settings
from brundage.domain import Entry, Verdict
from tests.support.composing import CHANNELS, assert_fits, texts
from tests.support.editions import DAY, daily_edition, papers_of, queue
from tests.support.papers import make_paper
from tests.support.posting import connect, reinstalled, send, starts

SENTENCE = (
    "We propose Tern, a small recurrent model that forecasts the tides of northern harbours from "
    "three buoys, which makes warnings of floods cheap enough for the smallest fishing villages."
)
PAPER = make_paper(
    title="Tern: Forecasting the Tides of Northern Harbours with Very Few Buoys and No Satellites",
    abstract=f"Tides matter. {SENTENCE} " + "It works well in each of the harbours. " * 20,
    comments="Code: https://github.com/tern/tides Project page: https://tern.example.org",
)


def edition_of(**fields):
    entry = Entry(PAPER, 0.9, Verdict.PASSED, "By authors of 2 earlier picks.", summary=SENTENCE)
    return replace(daily_edition(), entries=(replace(entry, **fields),))


def with_templates(channel, **templates):
    return Settings.model_validate(
        {"channels": {channel: CHANNELS[channel] | {"templates": templates}}}
    )


def test_a_roomy_post_has_it_all():
    assert texts(edition_of(), "mastodon")[1].split("\n")[2:] == [
        SENTENCE,
        PAPER.url,
        "Code: https://github.com/tern/tides",
        "Project: https://tern.example.org",
        "Why: By authors of 2 earlier picks.",
    ]


@pytest.mark.parametrize("channel", ["x", "bluesky"])
def test_in_a_short_post_the_sentence_replaces_the_reason_and_keeps_its_mark(channel):
    post = texts(edition_of(machine_written=True), channel)[1]
    assert post.split("\n")[2:-1] == [
        "Machine-written: A small recurrent model that forecasts the tides of northern harbours "
        "from three buoys…"
    ]
    assert "Why" not in post


def test_on_bluesky_the_code_link_outlasts_the_sentences_aim():
    claim = SENTENCE.removeprefix("We ").partition(", which")[0]
    sentence = f"To warn of floods in good time, we {claim}"
    assert texts(edition_of(summary=f"{sentence}."), "bluesky")[1].split("\n")[-3:] == [
        "A small recurrent model that forecasts the tides of northern harbours from three buoys.",
        PAPER.url,
        "Code: https://github.com/tern/tides",
    ]


def test_x_without_links_speaks_of_none():
    settings = with_templates("x", paper="{title}\n{link}\nPDF: {pdf}\nCode: {code}\n{project}")
    assert texts(edition_of(), "x", settings)[1] == f"{PAPER.title}\narXiv:{PAPER.id}"


def test_an_abstract_is_cut_to_the_room_that_is_left():
    settings = with_templates("mastodon", paper="{title}\n{abstract}\n{link}\n{pdf}\n{reason}")
    post = texts(edition_of(), "mastodon", settings)[1]
    assert_fits(post, "mastodon")
    assert f"Tides matter. {SENTENCE} It works" in post
    assert post.endswith(
        f"harbours. …\n{PAPER.url}\n{PAPER.pdf_url}\nBy authors of 2 earlier picks."
    )


def test_templates_of_the_first_release_read_as_they_did():
    settings = with_templates(
        "mastodon",
        opening="{date}: {chosen} of {read}.\n\nTop pick: {title} {link}",
        paper="{number}/{total} {title}\n{link}\nWhy: {reason}",
    )
    assert texts(edition_of(), "mastodon", settings) == [
        f"Tuesday 3 March 2026: 1 of 500.\n\nTop pick: {PAPER.title} {PAPER.url}",
        f"1/1 {PAPER.title}\n{PAPER.url}\nWhy: By authors of 2 earlier picks.",
    ]


def test_the_opening_links_to_a_page_that_the_site_has(bot, mastodon):
    bot.configure(site={"url": "https://example.org/papers/"})
    queue(bot, daily_edition(papers_of(number=4)))
    send(bot)
    *_, titles, last = mastodon.texts[0].split("\n\n")
    assert titles == "• Title 03-03001\n• Title 03-03002\n• Title 03-03003"
    link, hashtags = last.split("\n")
    assert hashtags == "#MachineLearning"
    bot.run("site", bot.folder / "site")
    assert (bot.folder / "site" / link.removeprefix("https://example.org/papers/")).is_file()


def test_a_feed_that_is_off_the_site_links_to_its_best_paper():
    settings = Settings.model_validate(
        {"feeds": {"main": {}}, "site": {"url": "https://example.org"}}
    )
    assert texts(edition_of(), settings=settings)[0].endswith(f"\n{PAPER.url}")


def test_bluesky_posts_have_link_cards(bot, bluesky):
    bot.configure(site={"url": "https://example.org"})
    queue(bot, edition_of())
    send(bot)
    day, paper = (post.sent["embed"]["external"] for post in bluesky.posts)
    assert day["uri"] == f"https://example.org/feeds/main/{DAY}.html"
    assert (paper["uri"], paper["title"], paper["description"]) == (
        PAPER.url,
        PAPER.title,
        SENTENCE,
    )


@pytest.mark.parametrize("layout", ["thread", "separate"])
def test_an_opening_that_links_to_the_best_paper_is_not_taken_for_its_post(bot, mastodon, layout):
    connect(bot, net={"layout": layout})
    queue(bot)
    send(bot)
    del mastodon.posts[1:]
    again = reinstalled(bot)
    queue(again)
    send(again)
    assert starts(mastodon.texts) == ["arXiv", "1/3", "2/3", "3/3"]
