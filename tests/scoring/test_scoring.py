"""Features, scores and reasons."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.scoring.batch import NEAR_IDENTICAL, Batch
from brundage.scoring.scorer import Influence, log_odds
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_file
from brundage.scoring.terms import bag_of_words
from brundage.scoring.traits import author_label
from brundage.scoring.wording import reason
from tests.support.curated import LATER_DAYS, papers_of
from tests.support.papers import make_paper

LATER = papers_of(LATER_DAYS)
ANY_PAPER = st.builds(
    make_paper,
    title=st.text(),
    abstract=st.text(),
    comments=st.text(),
    authors=st.lists(st.text(max_size=8), max_size=50).map(tuple),
)


@given(st.lists(st.text("abcS -,é", max_size=30), max_size=5))
def test_hashed_terms_match_those_of_a_plain_tokeniser(texts):
    def terms(text):
        words = re.findall(r"[a-zé]+", text.lower())
        words = [re.sub("(?<!s)s$", "", w) if len(w.encode()) > 3 else w for w in words]
        return {*words, *pairwise(words)}

    bag = bag_of_words(texts)
    assert np.bincount(bag.rows, minlength=len(texts)).tolist() == [len(terms(t)) for t in texts]
    assert len(bag.keys) == len(set().union(*map(terms, texts)))


def test_spellings_of_a_name_are_one_author():
    assert len({author_label(n) for n in ("Hinrich Schütze", 'HINRICH Sch\\"utze')}) == 1


@given(ANY_PAPER)
def test_any_paper_gets_a_score_and_a_reason_of_its_own(blend, paper):
    alone, among = Batch([paper]), Batch([*LATER[:3], paper, *LATER[3:6]])
    assert 0 < blend.scorer.scores(alone)[0] < 1
    assert blend.scorer.scores(among)[3] == pytest.approx(blend.scorer.scores(alone)[0], rel=1e-5)
    assert blend.scorer.reasons(among, [3]) == blend.scorer.reasons(alone, [0])


def test_no_papers_get_no_scores(blend):
    assert len(blend.scorer.scores(Batch([]))) == 0
    assert blend.scorer.reasons(Batch([]), []) == []


def test_influences_add_up_to_the_differences_between_scores(blend):
    batch = Batch(LATER[:12])
    sums = [sum(found.weight for found in blend.scorer.influences(batch, row)) for row in range(12)]
    assert np.ptp(log_odds(blend.scorer.scores(batch)) - sums) < 1e-3


def test_a_reason_names_what_the_paper_says(blend):
    batch = Batch(LATER)
    best = int(blend.scorer.scores(batch).argmax())
    (told,) = blend.scorer.reasons(batch, [best])
    terms = re.split(", | and ", told.split(";")[0].removeprefix("mentions "))
    assert all(term in f"{LATER[best].title} {LATER[best].abstract}".lower() for term in terms)


def test_a_reason_leaves_out_plain_words_repeats_and_markup():
    terms = ("we introduce", "Reasoning", "@someone", "video", "video generation", "LLMs", "agents")
    influences = [Influence("text", term, 1 - place / 10) for place, term in enumerate(terms)]
    influences += [Influence("traits", "links its code", 0.4), Influence("authors", "Ann", 0.1)]
    assert reason(influences) == "mentions reasoning, video generation and LLMs; links its code"


@pytest.mark.parametrize(
    ("terms", "told"),
    [
        (("long", "seeking", "spanning 10"), "by authors picked before"),
        (("training", "video"), "mentions video; by authors picked before"),
        (("video", "long", "long-context"), "mentions video and long-context"),
        (
            ("RL", "reinforcement", "GUI", "reinforcement learning"),
            "mentions reinforcement learning and GUI",
        ),
    ],
)
def test_a_reason_prefers_subjects_to_vague_words_and_to_authors(terms, told):
    influences = [Influence("text", term, 1 - place / 10) for place, term in enumerate(terms)]
    assert reason([Influence("authors", "Ann", 2), *influences]) == told


def test_a_reworded_paper_is_near_identical_and_its_neighbour_is_not():
    paper, neighbour, *_ = (paper for paper in LATER if paper.categories == ("cs.CL",))
    reworded = replace(paper, title="Another Title", abstract=paper.abstract[150:])
    similarity = Batch([paper, reworded, neighbour]).similarity([0, 1, 2])
    assert similarity[0, 1] > NEAR_IDENTICAL > similarity[0, 2]


def test_the_shipped_models_are_under_ten_megabytes():
    assert sum(shipped_file(name).stat().st_size for name in SHIPPED_NAMES) < 10**7
