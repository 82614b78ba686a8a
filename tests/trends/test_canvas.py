"""Charts in each kind of file."""

import io
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from brundage.trends.canvas import INK, Dot, Line, Text, rendered
from brundage.trends.line_chart import round_steps

NO_LETTER = "\u0378"
SHAPES = [Text((5, 30), "<λ & ö>", 20), Line([(0, 0), (60, 40)], INK, 2, 4), Dot((9, 9), 3, INK)]


def test_every_kind_of_file_is_what_it_says():
    assert Image.open(io.BytesIO(rendered(SHAPES, 120, 40, "png"))).size == (120, 40)
    assert rendered(SHAPES, 120, 40, "pdf").startswith(b"%PDF")
    assert "".join(ElementTree.fromstring(rendered(SHAPES, 120, 40, "svg")).itertext()) == "<λ & ö>"


@pytest.mark.parametrize("letter", "öłλЖ∞“")
def test_letters_outside_ascii_are_drawn_and_not_as_a_box(letter):
    def drawn(text):
        return rendered([Text((5, 30), text, 20)], 40, 40, "png")

    assert drawn(letter) != drawn(NO_LETTER)


@given(st.floats(0, 1e7))
def test_an_axis_has_a_few_steps_that_cover_the_values(highest):
    steps = round_steps(highest, 1e-6)
    assert 2 <= len(steps) <= 8
    assert steps[-1] >= highest * (1 - 1e-9)
