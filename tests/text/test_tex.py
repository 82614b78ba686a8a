import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brundage.text.cleaning import one_line
from brundage.text.tex import readable
from tests.support.needs import shared_records

PROSE = [
    ("95% accuracy & speed", "95% accuracy & speed"),
    (r"95\% of R\&D in C\#", "95% of R&D in C#"),
    (r"\texttt{foo} and {\em bar} by \ourmethod", "foo and bar by ourmethod"),
    (r"\mymacro{Kept} and \Name{} too, as in \cite{Smith}", "Kept and Name too, as in Smith"),
    (r"A buoy~\citep[p. 2]{reed2026} floats \cite{a,b}.", "A buoy floats."),
    (r"Schr\"odinger, Erd\H{o}s, \v{C}ech, \o", "Schrödinger, Erdős, Čech, ø"),
    (r"S\o ren and \L ukasz Y\i ld\i z Mart\'{\i}n", "Søren and Łukasz Yıldız Martín"),
    ("$1 Today or $2 Tomorrow?", "$1 Today or $2 Tomorrow?"),
    (r"From $5 to $10 in $O(n^2)$", "From $5 to $10 in O(n²)"),
    (r"\href{https://x.org/a_b--c}{the site}", "the site (https://x.org/a_b--c)"),
    ("snake_case, ~5 runs --- ``quoted''", "snake_case, ~5 runs — “quoted”"),
    (r"Dr.~Who at z~6 on ROS~2 with H{\sc i}", "Dr. Who at z~6 on ROS 2 with HI"),
    (r"Buoys\thanks{Paid by {the} port}\footnote{Also} Afloat", "Buoys Afloat"),
    (r"Ebb$\unicode{x2013}$Flow\unicode{8212}Again \unicode{xD800}", "Ebb–Flow—Again"),
    (r"{0,1}-Knapsack {IEEE} \b{eta}-VAE \{gamma}", "{0,1}-Knapsack IEEE β-VAE γ"),
    (r"\textcolor{red}{Red} \ion{C}{4} 21$^{st}$", "Red C IV 21st"),
    (r"\texorpdfstring{$x_1$}{x1} of $ hp $-Methods", "x₁ of hp-Methods"),
]
FORMULAS = [
    (r"\alpha\text{-stable}, \mathbb{R}^3, L_2, O(n\log n)", "α-stable, ℝ³, L₂, O(n log n)"),
    (r"\frac12 + \tfrac1e - \frac{3}π + \frac\pi2", "1/2 + 1/e - 3/π + π/2"),
    (r"\frac{q^{2m}-1}{q+1}", "(q^(2m)-1)/(q+1)"),
    (r"\frac{1}{2n} + \frac{1}{\sqrt{n}} + \frac{\frac12}{3}", "1/(2n) + 1/√n + (1/2)/3"),
    (r"\frac12 n + 2\frac12 + \frac12^n", "(1/2) n + 2 1/2 + (1/2)ⁿ"),
    (r"{a+1 \over b} + {n \choose 2} + \binom nk", "(a+1)/b + C(n, 2) + C(n, k)"),
    (r"\sqrt{n\log n} + \sqrt[3]{x} + \sqrt2x", "√(n log n) + ³√x + √2 x"),
    (r"2^{k}n + n^{1/2} + 10^{-3} + F_{2^n}", "2^k n + n^(1/2) + 10⁻³ + F_(2ⁿ)"),
    (r"\tilde O(n) \nu\bar\nu \hat{\mathbf{x}} a\not=b", "Õ(n) νν̄ x̂ a≠b"),
    (r"\ell^\infty, M_\odot, 360^\circ, T_{\rm eff}, z\sim 2", "ℓ^∞, M☉, 360°, T_eff, z~2"),
    (r"\left(\Delta t\right), \heartsuit^\neg", "(Δt), ♡^¬"),
    ("frac{3}{2}", "3/2"),
]


@pytest.mark.parametrize(("tex", "text"), PROSE + [(f"${tex}$", text) for tex, text in FORMULAS])
def test_tex_becomes_readable_and_means_the_same(tex, text):
    assert readable(tex) == text


def test_formulas_may_touch_and_nest():
    assert readable(r"$α$$β$ \(x^2\) $$y_1$$ $\textbf{P$^2$A}$ $\pm$1.4") == "αβ x² y₁ P²A ±1.4"


MACROS = "frac href ' ( ) sqrt thanks bar over unicode ion text left mathbb binom"
PIECES = st.sampled_from([*"\\${}^_~%&[] x2²\x00", *(f"\\{name}" for name in MACROS.split())])


@given(st.lists(PIECES | st.text(max_size=4), max_size=60).map("".join))
@example(r"\ion{H}\(")
def test_any_tex_gives_one_clean_line_and_keeps_the_words_around_it(tex):
    text = readable(f"First words {tex} and the last words")
    assert text == one_line(text)
    assert text.startswith("First words")
    assert "last words" in text


@pytest.mark.parametrize(("opening", "closing"), [("{", "}"), (r"\sqrt", ""), ("$x^{", "}$")])
def test_tex_nested_without_end_is_shown_as_it_is(opening, closing):
    assert "core" in readable(f"{opening * 5000} core{closing * 5000}")


@pytest.mark.slow
def test_no_real_title_keeps_a_macro_or_the_name_of_one():
    titles = [record["title"] for record in shared_records("titles-2020-2022.jsonl.gz")]
    debris = re.compile(r"\\[a-z]|x20\d\d|frac\d|math(?:bb|cal|rm|bf)|text(?:bf|it|tt)")
    assert [title for title in titles if "\\" in title and debris.search(readable(title))] == []
