from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.text.cleaning import one_line
from brundage.text.code_links import code_link
from brundage.text.dates import unambiguous_date
from brundage.text.ids import canonical_id, id_order
from brundage.text.tex import readable
from tests.support.papers import make_paper


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        ("95% accuracy & speed", "95% accuracy & speed"),
        (r"95\% of R\&D in C\#", "95% of R&D in C#"),
        (r"\texttt{foo} and {\em bar} by \ourmethod", "foo and bar by ourmethod"),
        (r"\mymacro{Kept} and \Name{} too", "Kept and Name too"),
        (r"$\alpha$-stable, $\mathbb{R}^3$, $L_2$, $O(n\log n)$", "α-stable, ℝ³, L₂, O(n log n)"),
        (r"Schr\"odinger, Erd\H{o}s, \v{C}ech, \o", "Schrödinger, Erdős, Čech, ø"),
        ("$1 Today or $2 Tomorrow?", "$1 Today or $2 Tomorrow?"),
        (r"$\pm$1.4 and $\frac{1}{n+1}$ at 360$^\circ$", "±1.4 and 1/(n+1) at 360°"),
        (r"\href{https://x.org/a_b--c}{the site}", "the site (https://x.org/a_b--c)"),
        ("snake_case, ~5 runs --- ``quoted''", "snake_case, ~5 runs — “quoted”"),
    ],
)
def test_tex_becomes_readable_without_losing_words(tex, text):
    assert readable(tex) == text


PIECES = st.sampled_from([*"\\${}^_~%& ", r"\frac", r"\href", r"\'", r"\(", r"\)", "\x00", "x"])


@given(st.lists(PIECES | st.text(max_size=4), max_size=60).map("".join))
def test_any_tex_gives_one_clean_line_and_keeps_the_words_around_it(tex):
    text = readable(f"First words {tex} last words")
    assert text == one_line(text)
    assert text.startswith("First words")
    assert text.endswith("words")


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


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"S\o ren and \L ukasz Y\i ld\i z", "Søren and Łukasz Yıldız"),
        (r"As in \cite{Smith}", "As in Smith"),
        (r"$\ell^\infty$ bounds", "ℓ^∞ bounds"),
    ],
)
def test_macros_leave_no_debris(tex, text):
    assert readable(tex) == text
