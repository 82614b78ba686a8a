import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.text.ids import canonical_id
from brundage.text.mentions import mentioned_ids, named_ids


@pytest.mark.parametrize(
    "text",
    [
        "https://arxiv.org/abs/1706.03762v12",
        "see arxiv.org/pdf/1706.03762…",
        "http://export.arxiv.org/pdf/1706.03762.pdf#page=3",
        "https://ar5iv.labs.arxiv.org/html/1706.03762",
        "https://arxiv-org.ezproxy.example.edu/abs/1706.03762",
        "https://www.alphaxiv.org/overview/1706.03762",
        "https://huggingface.co/papers/1706.03762",
        "https://doi.org/10.48550/ARXIV.1706.03762",
        "https://example.org/?to=https%3A%2F%2Farxiv.org%2Fabs%2F1706.03762",
        r"https:\/\/arxiv.org\/abs\/1706.03762",
        "arXiv preprint arXiv:1706.03762 (2017)",
        "arXiv:\xa01706.03762 [cs.CL]",
        "ａｒＸｉｖ：１７０６.０３７６２",
        "arxiv.org/\u200babs/\u200b1706.03762",
        "arXiv:cs.CL/1706.03762",
        "arXiv [cs.CL] 1706.03762",
        "arXiv:1706.03762²",
        "http://www.arxiv-sanity.com/1706.03762v5",
        "CoRR, abs/1706.03762",
        "https://ui.adsabs.harvard.edu/abs/2017arXiv170603762V",
        "https://dblp.org/rec/journals/corr/abs-1706-03762",
    ],
)
def test_a_paper_is_found_however_it_is_cited(text):
    assert mentioned_ids(text) == ["1706.03762"]


@pytest.mark.parametrize(
    "text",
    [
        "10.1109/CVPR.1706.03762",
        "https://vixra.org/abs/1306.0376",
        "https://www.biorxiv.org/abs/1706.03762",
        "https://notarxiv.org/abs/1706.03762",
        "https://arxiv.org.example.com/abs/1706.03762",
        "https://arxiv.org/abs/1706.0376…",
        "https://arxiv.org/abs/1706.037621",
        "https://arxiv.org/abs/1713.03762",
        "arXiv:0612.1234",
        "arXiv:1306.03762",
        "https://example.org/math/0309136",
        "physics/1501001",
        "it costs 1706.03762",
    ],
)
def test_a_lookalike_is_no_paper(text):
    assert mentioned_ids(text) == []


def test_old_ids_lose_their_subject_class():
    assert mentioned_ids("arxiv.org/abs/math.GT/0309136v2, and [hep-th/9901001]") == [
        "math/0309136",
        "hep-th/9901001",
    ]


@given(
    st.lists(st.sampled_from(["arXiv", ".org/abs/", ":", "1706", ".", "03762", "cs/", "v", "1"]))
)
def test_whatever_is_found_is_a_canonical_id(parts):
    assert all(canonical_id(found) == found for found in named_ids("".join(parts)))
