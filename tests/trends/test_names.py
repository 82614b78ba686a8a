"""Names in abstracts."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.domain import CountedIn
from brundage.store.papers import remember_pruned_through
from brundage.trends.names import counted_term, names_as_text
from brundage.trends.words import terms_in
from tests.support.titles import Titles, week


@pytest.mark.parametrize(
    ("abstract", "names"),
    [
        ("We test GPT-5, DINOv3 and GPT-5.", "GPT-5 , DINOv3"),
        ("It beats Claude Sonnet 4.5 by 12% on Moltbook.", "Claude Sonnet-4.5 , Moltbook"),
        ("Models fail. However, LLMs do not: They work.", "LLMs"),
        ("We tune Qwen3-VL-8B-Instruct and gpt-oss-20b.", "Qwen3-VL , gpt-oss"),
        ("We reach an AUC 95% of it, and F1 0.93.", "AUC , F1"),
        (r"See $\Delta$ at https://github.com/Owner/Code.", ""),
    ],
)
def test_names_are_known_by_their_capitals_and_numbers(abstract, names):
    assert names_as_text(abstract) == names


@given(st.from_regex(r"[A-Z][a-z]{2,6}[- ][1-9](\.[1-9])?", fullmatch=True), st.text(max_size=30))
def test_a_listed_name_is_found_again_in_any_company(name, rest):
    counted = terms_in(names_as_text(f"We run {name} here. {rest}"))
    assert counted_term(name, CountedIn.ABSTRACTS) in counted


def listed(bot, number):
    terms = bot.run("weekly", "--date", week(number), "--json").objects
    return [(term["term"], term["state"], term["counted_in"], term["count"]) for term in terms]


def test_a_name_is_reported_as_counted_in_abstracts_and_followed(any_bot):
    titles = Titles().ordinary(range(11)).mention("We try Orchard 3 Pro.", {9: 12, 10: 40})
    any_bot.store(titles.papers)
    thread = any_bot.run("weekly", "--date", week(9)).out
    assert "New · “Orchard 3”: 12 abstracts this week, usually 0." in thread
    assert listed(any_bot, 10) == [("Orchard 3", "climbing", "abstracts", 52)]


def test_a_name_in_titles_too_is_listed_once(bot):
    titles = Titles().ordinary(range(10)).plant("ZipNet", {9: 15})
    bot.store(titles.mention("We try ZipNet.", {9: 30}).papers)
    assert listed(bot, 9) == [("ZipNet", "new", "titles", 15)]


def test_a_name_in_another_order_is_no_newcomer(bot):
    titles = Titles().ordinary(range(11)).mention("We try Orchard Pear 4.5.", {9: 12})
    bot.store(titles.mention("We try Orchard-4.5-Pear.", {10: 12}).papers)
    assert [term for term, *_ in listed(bot, 9) + listed(bot, 10)] == ["Orchard Pear 4.5"]


def test_abstracts_that_come_after_their_titles_are_read(bot):
    titles = Titles().ordinary(range(10))
    bot.store(titles.papers)
    bot.run("weekly", "--date", week(9), "--dry-run")
    bot.store(titles.mention("We try ZipNet.", {9: 12}).papers)
    assert listed(bot, 9) == [("ZipNet", "new", "abstracts", 12)]


def test_names_outlive_the_abstracts_that_they_were_counted_in(bot):
    titles = Titles().ordinary(range(10)).mention("We try ZipNet.", {9: 12})
    bot.store(titles.papers)
    bot.run("weekly", "--date", week(8), "--dry-run")
    bot.store(replace(paper, abstract="") for paper in titles.papers if paper.day < week(9))
    with bot.context() as context, context.db.write() as tx:
        remember_pruned_through(tx, week(8))
    bot.run("weekly", "--date", week(8), "--dry-run")
    assert listed(bot, 9) == [("ZipNet", "new", "abstracts", 12)]
