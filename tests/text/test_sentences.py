import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.editions.summaries import authors_sentence
from brundage.text.clauses import clause_cuts, without_announcement, without_asides
from brundage.text.cleaning import one_line
from brundage.text.code_links import project_link
from brundage.text.sentences import split_sentences, stands_alone, without_lead_in
from brundage.text.tex import readable
from tests.support.fuzzing import texts_of
from tests.support.papers import make_paper


@pytest.mark.parametrize(
    "sentences",
    [
        ["It gains 3.5 points (cf. Table 2).", "vLLM serves it."],
        ["We follow Reed et al. (2020), e.g. Adam vs. SGD.", "Does it work?", "Yes."],
        ["We thank J. Smith.", "We study a graph G.", "In short, it is planar."],
    ],
)
def test_sentences_end_at_full_stops_but_not_at_abbreviations(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentence",
    [
        "To address this, we propose a tide model.",
        "To fill the gap we propose a tide model.",
        "However, in this paper we therefore propose a tide model.",
        "Building on these insights, we propose a tide model.",
        "Methods: Here we propose a tide model.",
        "We propose a tide model to overcome these two limitations.",
    ],
)
def test_a_lead_in_is_left_out(sentence):
    assert without_lead_in(sentence) == "We propose a tide model."


@pytest.mark.parametrize(
    ("sentence", "alone"),
    [
        ("This paper maps the tides.", True),
        ("Using 40 buoys, we show that it is possible to map tides.", True),
        (
            "We map the tides of forty small northern harbours, and use this map to route ships.",
            True,
        ),
        ("We propose Tern, a new model of tides and floods under these conditions.", False),
        ("It maps the tides.", False),
        ("This approach maps the tides.", False),
        ("The resulting map is exact.", False),
        ("We show that such models fail.", False),
        ("We propose Tern, a model of harbour tides, which solves these problems.", False),
        ("Our code is at https://example.org.", False),
    ],
)
def test_which_sentences_stand_alone(sentence, alone):
    assert stands_alone(without_lead_in(sentence)) == alone


def test_an_announcement_goes_with_the_name_only_if_the_title_has_it():
    sentence = "We introduce Tern, a model of tides."
    assert without_announcement(sentence, "Tern: Tides") == "A model of tides."
    assert without_announcement(sentence, "Tides") == "Tern, a model of tides."


def test_a_cut_never_drops_a_condition_or_the_main_clause():
    claim = "We show that small models beat large ones on every tide forecasting task"
    assert clause_cuts(f"{claim}, which saves power.") == [f"{claim}…"]
    assert clause_cuts(f"{claim}, which saves power, but only at night.") == []
    swap = "We propose a tide model that replaces every one of the harbour's old buoys"
    assert clause_cuts(f"{swap} with a camera.") == []
    aside = "Although large models are thought to forecast the tides of harbours well"
    assert clause_cuts(f"{aside}, using buoys we find otherwise.") == []


WORDS = ["We", "we", "this", "that", "which", "by", "using", "a", "Tern", "", *"(),;.…"]


@given(st.lists(st.sampled_from(WORDS)))
def test_any_text_is_split_without_loss_and_cut_to_its_own_start(words):
    text = " ".join(filter(None, words * 4))
    assert "".join(split_sentences(text[:500])).replace(" ", "") == text[:500].replace(" ", "")
    assert all(text.startswith(cut[:-1]) for cut in clause_cuts(text))


PROSE = texts_of(
    *("To address this, ", "we propose ", "We introduce Tern, a ", "Results: ", "However, "),
    *("tide model ", "that ", "which ", "(TM) ", "e.g. ", "this gap ", "$x^2$ ", "by using "),
    *(". ", "? ", ", ", "; ", ": ", "(", ")"),
    most=40,
)


@given(PROSE, PROSE)
def test_any_abstract_gives_one_line_of_its_own_words(title, abstract):
    sentence = authors_sentence(make_paper(title=title, abstract=abstract))
    assert sentence == one_line(sentence)
    brief = without_announcement(without_asides(sentence), title)
    for shorter in (sentence, brief, *clause_cuts(brief)):
        assert set(re.findall("[a-z]", shorter.lower())) <= set(readable(abstract).lower())


@pytest.mark.parametrize(
    ("comments", "link"),
    [
        ("Project page: https://tern.example.org/a\\_b/.", "https://tern.example.org/a_b/"),
        ("9 pages; tern-lab.github.io", "https://tern-lab.github.io"),
        (r"Website: \href{https://tern.example.org}{here}", "https://tern.example.org"),
        ("Project page: https://github.com/tern/tides", None),
        ("Accepted at the Tides Workshop (https://tides.github.io)", None),
        ("Published at https://example.org/10.1", None),
        ("Project page: https://example.org/view?id=3", None),
        ("Project page: https://trusted.org@evil.example/x", None),
    ],
)
def test_project_pages(comments, link):
    assert project_link(make_paper(comments=comments)) == link


def test_a_finding_is_not_cut_within_its_condition():
    assert not clause_cuts(
        "We show that when a map of the northern harbours serves as the shared foundation for "
        "both forecasts and warnings, floods become rare."
    )


@pytest.mark.parametrize(
    ("sentence", "brief"),
    [
        ("To save time, we train Tide Models (TMs) on buoys.", "We train Tide Models on buoys."),
        ("To test buoys, we sink them.", None),
        ("We train Tide Models (TMs), and rank each TM.", None),
        ("We test a strong model (BERT) on tides.", None),
    ],
)
def test_asides_go_only_if_nothing_needs_them(sentence, brief):
    assert without_asides(sentence) == (brief or sentence)
