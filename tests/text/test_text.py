from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.text.cleaning import one_line
from brundage.text.code_links import code_link
from brundage.text.dates import unambiguous_date
from brundage.text.ids import canonical_id, id_order
from tests.support.papers import make_paper


@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_can_be_stored_anywhere(text):
    assert b"\x00" not in one_line(text).encode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2601.00001v10", "2601.00001"),
        ("arXiv:0704.0001", "0704.0001"),
        ("math.GT/0309136v2", "math/0309136"),
        ("2613.00001", None),
        ("2601.001", None),
    ],
)
def test_ids_lose_their_prefix_and_version(text, expected):
    assert canonical_id(text) == expected


def test_ids_are_ordered_by_number_and_old_style_ones_not_at_all():
    assert id_order("1412.9999") < id_order("1501.00001") < id_order("1501.10000")
    assert id_order("cs/0101001") is None


@pytest.mark.parametrize(
    "text", ["2026-03-04", "2026/3/4", "2026-03-04T23:00:00-05:00", "4 March 2026", "Mar 4, 2026"]
)
def test_dates_are_read_however_they_are_spelled(text):
    assert unambiguous_date(text) == date(2026, 3, 4)


@pytest.mark.parametrize("text", ["03/04/2026", "March 2026", "soon"])
def test_a_date_is_never_guessed(text):
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        unambiguous_date(text)


def test_the_code_link_is_a_repository_without_the_full_stop():
    paper = make_paper(abstract=r"See \url{https://github.com/lab/our\_code}. Or github.com/lab.")
    assert code_link(paper) == "https://github.com/lab/our_code"
    assert code_link(make_paper(abstract="https://notgithub.com/lab/code")) is None
