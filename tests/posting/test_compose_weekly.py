"""The weekly thread's wording."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.config.settings import Settings
from brundage.domain import CountedIn, TermState
from tests.support.composing import CHANNELS, assert_fits, texts
from tests.support.editions import weekly_edition
from tests.support.fuzzing import examples

MEANING = "ZipNet is a network that packs its own weights as it learns."
COOLED = {"state": TermState.COOLED, "change": -0.6, "last_listed": date(2026, 1, 5), "weeks": 4}
awkward = st.lists(st.sampled_from(["長" * 40, "word " * 12, "@a #b c.AI ", "é"]), max_size=6).map(
    "".join
)


def edition_with(**details):
    edition = weekly_edition(("ZipNet",))
    return replace(edition, buzzwords=(replace(edition.buzzwords[0], **details),))


def test_a_term_says_what_it_means_and_whose_words_those_are():
    edition = edition_with(
        counted_in=CountedIn.ABSTRACTS,
        meaning=MEANING,
        meaning_from="2601.00001",
        expansion="Zipped Network",
        companions=("Edge", "Pruning"),
    )
    assert texts(edition)[1].split("\n") == [
        "1/1 New · “ZipNet”: 31 abstracts this week, usually 4.3.",
        "Stands for Zipped Network.",
        "Goes with Edge, Pruning.",
        f"“{MEANING}”",
        "https://arxiv.org/abs/2601.00001",
        "For example: Title 02-23001",
        "https://arxiv.org/abs/2602.23001",
    ]


def test_a_short_post_keeps_the_meaning_with_its_own_source():
    edition = edition_with(meaning=MEANING * 3, meaning_from="2601.00001")
    assert texts(edition, "bluesky")[1].endswith(f"{MEANING}”\nhttps://arxiv.org/abs/2601.00001")


def test_wording_without_a_state_is_not_used_for_a_term_that_cooled():
    own = {"kind": "console", "templates": {"term": "Rising: {term}, in {count} titles"}}
    config = Settings.model_validate({"channels": {"own": own}})
    assert texts(edition_with(), "own", config)[1] == "Rising: ZipNet, in 31 titles"
    cooled = texts(edition_with(**COOLED), "own", config)[1]
    assert cooled.startswith("1/1 Cooled · “ZipNet”: 31 titles in 4 weeks, share down 60% since")


@pytest.mark.parametrize("channel", CHANNELS)
@examples(quick=25, fuzz=500)
@given(term=awkward, meaning=awkward, other=awkward)
def test_every_post_fits(channel, term, meaning, other):
    edition = edition_with(
        term=term or "term",
        meaning=meaning,
        meaning_from="2601.00001",
        expansion=other,
        companions=(other,) * 3,
        **COOLED,
    )
    wide = replace(edition, buzzwords=edition.buzzwords * 8, categories=("cond-mat.mes-hall",) * 9)
    for text in texts(wide, channel):
        assert_fits(text, channel)
