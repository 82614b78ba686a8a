"""Features, scores and influences."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.scoring.batch import NEAR_IDENTICAL, Batch
from brundage.scoring.scorer import log_odds
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_file
from brundage.scoring.terms import bag_of_words
from brundage.scoring.topic_seeds import make_topic
from brundage.scoring.topic_space import shipped_space
from brundage.scoring.traits import author_label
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


@given(st.lists(st.text("abcS -,é–’\xa0", max_size=30), max_size=5))
def test_hashed_terms_match_those_of_a_plain_tokeniser(texts):
    def terms(text):
        words = re.findall(r"[a-zé]+", text.lower())
        words = [re.sub("(?<!s)s$", "", w) if len(w.encode()) > 3 else w for w in words]
        return {*words, *pairwise(words)}

    bag = bag_of_words(texts)
    assert np.bincount(bag.rows, minlength=len(texts)).tolist() == [len(terms(t)) for t in texts]
    assert len(bag.keys) == len(set().union(*map(terms, texts)))


@pytest.mark.parametrize("mark", "–—‐’“\xa0×、")
def test_punctuation_beyond_ascii_parts_words_for_models_and_topics(mark):
    papers = [make_paper(title=f"Human{one}Robot Teams", abstract="") for one in ("-", mark)]
    plain, foreign = make_topic(shipped_space(), ["robot"], "", []).scores(Batch(papers))
    assert foreign == pytest.approx(plain)
    assert plain > 0.9
    plain, foreign = (Batch([paper]).bag("text").keys.tolist() for paper in papers)
    assert foreign == plain


def test_spellings_of_a_name_are_one_author():
    assert len({author_label(n) for n in ("Hinrich Schütze", 'HINRICH Sch\\"utze')}) == 1


@given(ANY_PAPER)
def test_any_paper_gets_a_score_and_influences_of_its_own(blend, paper):
    alone, among = Batch([paper]), Batch([*LATER[:3], paper, *LATER[3:6]])
    assert 0 < blend.scorer.scores(alone)[0] < 1
    assert blend.scorer.scores(among)[3] == pytest.approx(blend.scorer.scores(alone)[0], rel=1e-5)
    assert blend.scorer.influences(among, 3) == blend.scorer.influences(alone, 0)


def test_no_papers_get_no_scores(blend):
    assert len(blend.scorer.scores(Batch([]))) == 0


def test_influences_add_up_to_the_differences_between_scores(blend):
    batch = Batch(LATER[:12])
    sums = [sum(found.weight for found in blend.scorer.influences(batch, row)) for row in range(12)]
    assert np.ptp(log_odds(blend.scorer.scores(batch)) - sums) < 1e-3


def test_a_reworded_paper_is_near_identical_and_its_neighbour_is_not():
    paper, neighbour, *_ = (paper for paper in LATER if paper.categories == ("cs.CL",))
    reworded = replace(paper, title="Another Title", abstract=paper.abstract[150:])
    similarity = Batch([paper, reworded, neighbour]).similarity([0, 1, 2])
    assert similarity[0, 1] > NEAR_IDENTICAL > similarity[0, 2]


def test_the_shipped_models_are_under_ten_megabytes():
    assert sum(shipped_file(name).stat().st_size for name in SHIPPED_NAMES) < 10**7
