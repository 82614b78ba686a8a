from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.trends.index import Block, Wanted, key_of
from brundage.trends.words import spelling, term_of, terms_in


@pytest.mark.parametrize(
    "spellings",
    [
        ("COVID-19", "Covid19", "covid–19", "{COVID}-19", "COVID-19's"),
        ("3D", "3-D", "3d", "$3$D"),
        ("Vision Transformers", "vision-transformer", r"\emph{Vision} TRANSFORMER"),
        ("pre-training", "Pretraining"),
        ("LLMs", "LLM", "LLMS", "llms"),
        ("LMs", "LM"),
        ("policies", "policy"),
        ("approaches", "approach"),
        ("caches", "cache"),
        ("biases", "bias"),
        ("losses", "loss"),
        ("matrices", "matrix"),
        ("Schrödinger", r"Schr\"odinger", "Schrodinger"),
    ],
)
def test_spellings_of_one_term(spellings):
    assert len({term_of(text) for text in spellings}) == 1


@pytest.mark.parametrize(
    "different", [("GPT-3", "GPT-4", "GPT-3.5", "GPT"), ("news", "new"), ("C++", "C#", "C")]
)
def test_different_names_stay_apart(different):
    assert len({term_of(text) for text in different}) == len(different)


def test_phrases_hold_common_words_but_do_not_cross_punctuation():
    terms = set(terms_in("Segment Anything: A Mixture-of-Experts - Revisited"))
    assert {term_of("segment anything"), term_of("mixture of experts")} <= terms
    assert not {term_of("anything a"), term_of("experts revisited")} & terms


def test_a_term_is_shown_as_titles_spell_it():
    titles = ["NeRFs at Scale", "Fast NeRF-based Mapping", "NeRF in the Dark", "A Nerf"]
    assert spelling(term_of("nerf"), titles) == "NeRF"


PIECES = ["graph", "Graphs", "of", "GPT-4", ":", "$x^2$", "-", "é", "\\", "{", "3-D", "\n"]
TITLES = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map(" ".join)


@given(st.lists(TITLES, min_size=1, max_size=8))
def test_the_index_counts_what_reading_the_titles_counts(titles):
    monday = date(2026, 3, 2)
    texts = [(str(n), monday + timedelta(n % 7), "cs.LG", title) for n, title in enumerate(titles)]
    block = Block.of(monday, texts)
    expected = Counter(key_of(term) for title in titles for term in set(terms_in(title)))

    assert Counter(block.terms().tolist()) == expected
    terms, _ = block.find(Wanted(list(expected)))
    assert np.bincount(terms, minlength=len(expected)).tolist() == list(expected.values())
