import os
import re
from dataclasses import replace
from datetime import date
from itertools import islice

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.config.settings import Settings
from brundage.editions.summaries import summarised
from brundage.posting.compose import compose
from brundage.text.lengths import x_length
from tests.support.composing import CHANNELS, SETTINGS, X, assert_fits, format_of, texts
from tests.support.editions import DAY, daily_edition, weekly_edition
from tests.support.fake_x import extract_urls, parse_tweet
from tests.support.needs import shared_records
from tests.support.papers import make_paper, paper_from_record
from tests.support.posting import connect

CODE = "https://github.com/example/code"
LIVE = re.compile(r"[@＠#＃]\w|\$[a-zA-Z]|\w://(?!arxiv\.org/abs/|github\.com/)")

TRAPS = [
    *" .@#$＠＃:/&<>{}\\_^-'\"\n\u200b\u200d\u0301\ufe0f\u202e",
    *["cs.AI", "a.co", "http://", "https://t.co/x", "www.", ".com", ".中国", "xn--p1ai", "RT@a"],
    *["$AB", "$x$", r"\#1a", "e" + "\u0301" * 400, "長" * 90, "word " * 40, "w" * 200, "→≤", "é"],
    *["👨‍👩‍👧‍👦", "🇺🇳", "🇦", "👍🏽", "1️⃣", "❤️", "🧑‍🚀", "{title}", "%s", "\ufb2c", "\u0958"],
]
hostile = st.lists(st.sampled_from(TRAPS) | st.text(max_size=4), max_size=25).map("".join)


def test_thread_opens_with_the_day_and_lists_the_papers():
    paper = make_paper(
        title=r"95% of $\alpha$ & more", authors=("A", "B", "C", "D"), comments=f"Code: {CODE}"
    )
    assert texts(daily_edition([paper], reason="agents", read=1500)) == [
        "arXiv picks, Tuesday 3 March 2026: 1 of 1,500 new papers.\n\n• 95% of α & more\n\n"
        "https://arxiv.org/abs/2603.00001",
        "1/1 95% of α & more\nA, B, C et al.\nhttps://arxiv.org/abs/2603.00001\n"
        f"Code: {CODE}\nWhy: agents",
    ]


def test_catch_up_names_its_days():
    opening = texts(daily_edition(first_day=date(2026, 2, 26)))[0]
    assert "Thursday 26 February to Tuesday 3 March 2026" in opening


def test_day_with_no_papers_has_no_thread():
    assert texts(daily_edition([])) == []


@pytest.mark.parametrize("channel", CHANNELS)
def test_invented_paper_has_no_link_or_id(channel):
    paper = make_paper("9912.00001", title="Invented", comments=CODE)
    assert not re.search("9912|http", "".join(texts(daily_edition([paper]), channel)))


def test_x_names_the_id_and_links_nothing_by_default():
    paper = make_paper(title="On cs.AI", comments=CODE)
    assert texts(daily_edition([paper]), "x")[1].endswith("Second Author\narXiv:2603.00001")


def test_extras_go_before_the_title_is_cut_and_it_is_cut_at_a_word():
    def post(words):
        paper = make_paper(title=" ".join(["words"] * words), comments=CODE)
        return texts(daily_edition([paper], reason="a reason of some length"), "bluesky")[1]

    assert all(extra in post(5) for extra in ("Why:", "Code:"))
    assert "Code:" in post(31)
    assert "Why:" not in post(31)
    assert "…" not in post(38)
    assert post(60).endswith(" words…\nFirst Author et al.\nhttps://arxiv.org/abs/2603.00001")


def test_weekly_thread_gives_counts_examples_and_a_marked_invention():
    opening, first, _, invented = texts(weekly_edition(imagined_title="Mamba for Splatting"))
    assert "week of 23 February 2026" in opening
    assert "\nNew: gaussian splatting · mamba\n" in opening
    assert first == (
        "1/2 New · “gaussian splatting”: 31 titles this week, usually 4.3.\n"
        "For example: Title 02-23001\nhttps://arxiv.org/abs/2602.23001"
    )
    assert invented == "Made up by a machine, not a real paper:\n\n“Mamba for Splatting”"


def test_quiet_week_says_so():
    [only] = texts(weekly_edition(terms=()))
    assert "Nothing rose" in only


def test_each_of_several_feeds_names_itself():
    settings = Settings.model_validate({"feeds": {"main": {}, "b": {"title": "Robots"}}})
    assert texts(daily_edition(), settings=settings)[0].startswith("arXiv picks (main), ")
    assert texts(daily_edition(feed="b"), settings=settings)[0].startswith("Robots, ")


@pytest.mark.parametrize("channel", CHANNELS)
@given(title=hostile, author=hostile, reason=hostile)
@example(title="@a #b $c d.AI http://e.com", author="長" * 300, reason="")
@example(title="", author="", reason="\ufeff")
def test_hostile_text_fits_and_stays_text(channel, title, author, reason):
    paper = make_paper(title=title, authors=(author,) * 4, comments=CODE)
    edition = daily_edition([paper], first_day=DAY.replace(day=1), reason=reason)
    entry = replace(edition.entries[0], summary=f"{reason}, which {title}")
    daily = texts(replace(edition, entries=(entry,)), channel)
    week = weekly_edition((author or "term",), title)
    weekly = texts(
        replace(week, buzzwords=(replace(week.buzzwords[0], examples=(paper,)),)), channel
    )
    for text in daily + weekly:
        assert_fits(text, channel)
        assert channel == "bluesky" or not LIVE.search(text.removesuffix("\n#MachineLearning"))
    link = "arXiv:2603.00001" if channel == "x" else "https://arxiv.org/abs/2603.00001"
    assert link in daily[1].split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "plain",
        "a → b… ©®™",
        "長い",
        "e\u0301",
        "👨‍👩‍👧‍👦 🇺🇳 👍🏽 1️⃣ ❤️ 😷",
        "See https://arxiv.org/abs/1.2.",
    ],
)
def test_x_length_agrees_with_the_reference(text):
    assert x_length(text) == parse_tweet(text).weightedLength


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["papers-2017", "papers-2025", "papers-2026", "papers-astro-ph", "titles-2020-2022"]
)
def test_real_papers_fit_and_stay_text(name):
    """A sample. `make all-titles` takes every one."""
    step = int(os.environ.get("PAPER_STEP", 300))
    records = islice(shared_records(f"{name}.jsonl.gz"), 0, None, step)
    while papers := [paper_from_record(record) for record in islice(records, 50)]:
        edition = daily_edition(papers, reason="By authors of 12 earlier picks.")
        edition = replace(edition, entries=summarised(edition.entries))
        for channel in ("mastodon", "bluesky"):
            for message in compose(edition, SETTINGS, channel, format_of(SETTINGS, channel)):
                assert_fits(message.text, channel)
                theirs = " ".join(word for word in message.text.split() if word not in message.live)
                assert channel == "bluesky" or not LIVE.search(theirs)
        for text in texts(edition, "x"):
            assert not LIVE.search(text)
            # The reference is slow, and has nothing to weigh or link in plain ASCII.
            is_plain = text.isascii() and not re.search(r"\.[a-zA-Z]{2}", text)
            length = len(text) if is_plain else parse_tweet(text).weightedLength
            assert x_length(text) == length <= 280


def test_template_changes_the_wording():
    templates = {"paper": "{title} ({category})\n{code}\n{link} #ML, from example.org"}
    settings = Settings.model_validate({"channels": {"x": X | {"templates": templates}}})
    post = texts(daily_edition([make_paper(title="T")]), "x", settings)[1]
    assert post.replace("\u200b", "") == "T (cs.LG)\narXiv:2603.00001 #ML, from example.org"
    assert not extract_urls(post)


@pytest.mark.parametrize(
    ("template", "complaint"),
    [
        ("{titel} {link}", "{titel} is not a placeholder"),
        ("{title}", "must use {link}"),
        ("{title {link}", "brace"),
        ("{{ title }} {link}", "single braces"),
        ("{title.__class__} {link}", "is not a placeholder"),
        ("{title:>999999999} {link}", "single braces"),
        ("{} {title} {link}", "is not a placeholder"),
        ("{title} {link} " + "x" * 250, "too long"),
    ],
)
def test_bad_template_is_refused_at_start(bot, template, complaint):
    connect(bot, net=X | {"templates": {"paper": template}})
    error = bot.run("outbox", "list", expect=2).err
    assert "templates.paper" in error
    assert complaint in error
