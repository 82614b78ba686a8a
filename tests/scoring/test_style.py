"""Traits and style, which are worked out for many papers at once."""

from hypothesis import given
from hypothesis import strategies as st

from brundage.scoring.style import style
from brundage.scoring.traits import traits
from brundage.scoring.wording import is_telling
from tests.support.papers import make_paper

PIECES = [*' .,-;:/%($?"`x3B×—é', " we ", "We ", "(i)", "\\emph", "github.com", "9 pages"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def phrases_of(papers, row):
    return {phrase for phrase, rows in (traits(papers) | style(papers)).items() if row in rows}


@given(st.lists(st.builds(make_paper, title=TEXTS, abstract=TEXTS, comments=TEXTS), max_size=4))
def test_a_paper_has_the_same_traits_among_others_as_alone(papers):
    for row, paper in enumerate(papers):
        assert phrases_of(papers, row) == phrases_of([paper], 0)


def test_marks_are_found_up_to_the_edges_of_a_text():
    abstracts = "We see 7B—", "-", "- at https://x.org, 3×", "as we say: 5%"
    papers = [make_paper(abstract=abstract) for abstract in abstracts]
    found = {phrase: rows.tolist() for phrase, rows in style(papers).items()}
    assert found["uses a dash"] == found["gives a model's size"] == [0]
    assert found['says "we" 1 or more times'] == [0, 3]
    assert found["gives a factor, such as 3x"] == [2]
    assert found["uses a colon"] == found["gives 1 or more percentages"] == [3]


def test_tex_for_emphasis_is_never_named_as_a_subject():
    assert is_telling("sparse attention")
    assert not is_telling("emph sparse")
