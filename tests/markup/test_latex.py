from contextlib import suppress
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseware.markup.latex import LatexError, as_latex, as_unicode
from courseware.markup.mathml import as_mathml

READINGS = {
    r"\hat{p} = \frac{k}{n}": "p̂ = k/n",
    r"1 - \sum_k p_k^{2}": "1 − ∑ₖ pₖ²",
    r"\frac{a-b}{c-1}": "(a−b)/(c−1)",
    r"\frac12x": "(1/2)x",
    r"\frac{1}{2a}": "1/(2a)",
    r"\frac{1}{n(n-1)}": "1/(n(n−1))",
    r"\frac{(a)(b)}{(c+d)}": "((a)(b))/(c+d)",
    r"\frac{a}{b}^2": "(a/b)²",
    r"x/{\frac{a}{b}}": "x/(a/b)",
    r"\frac{\frac{a}{b}}{c}": "(a/b)/c",
    r"\sqrt{x+1}": "√(x+1)",
    r"\sqrt{x^2}": "√(x²)",
    r"\sqrt{2}x": "√2 x",
    r"e^{-x/2}": "e^(−x/2)",
    r"R_\alpha": "R_α",
    r"x_by": "x_b y",
    r"p_i\log_2p_i": "pᵢ log₂ pᵢ",
    r"\arg\max_k f": "arg maxₖ f",
    r"P(A\mid B)\not=12\%": "P(A ∣ B) ≠ 12%",
    r"\binom{n}{k}\in\mathbb{R}": "C(n, k) ∈ ℝ",
    r"\begin{bmatrix}1 & 2\\3 & 4\end{bmatrix}": "[1, 2; 3, 4]",
    r"\begin{aligned}a&=b\\c&=d\end{aligned}": "a = b; c = d",
}
REFUSED = [
    *(r"\href{https://example.org}{x}", r"\style{color:red}{x}", r"\def\x{1}", r"\require{html}"),
    *(r"\fraq{a}{b}", r"\frac{a}", "x^", "x^2^3", "{a", "a}", "5%", "a & b", r"\left( x", "\\"),
    *(r"\begin{cases} x", r"\text{\href}", r"\text{a{b}}", "{" * 2000 + "}" * 2000, "x" * 5001),
]


@pytest.mark.parametrize(("latex", "reading"), READINGS.items())
def test_unicode_keeps_the_meaning(latex, reading):
    assert as_unicode(latex) == reading
    assert not {"\\", "&"} & set("".join(fromstring(as_mathml(latex, False)).itertext()))


@pytest.mark.parametrize("latex", REFUSED, ids=lambda latex: latex[:20])
def test_what_cannot_be_drawn_is_refused(latex):
    with pytest.raises(LatexError):
        as_mathml(latex, False)


def test_words_in_maths_stay_words():
    tree = fromstring(as_mathml(r"\text{<script>&\%} < 1", True))
    assert [node.text for node in tree.iter() if node.text] == ["<script>&%", "<", "1"]


@given(st.text("\\{}$%&#_^~<>ab1 -.", max_size=12))
def test_no_value_acts_as_latex(value):
    for before, after in (("x^", ""), (r"\text{a ", "}")):
        tree = fromstring(as_mathml(before + as_latex(value, before, after) + after, False))
        assert {node.tag for node in tree.iter()} <= {
            "math",
            "mrow",
            "msup",
            "mtext",
            "mi",
            "mn",
            "mo",
        }


@given(
    st.lists(st.sampled_from([*"{}^_&[]( x2'", r"\frac", r"\sqrt", r"\left", r"\right", r"\log"]))
)
def test_any_latex_is_drawn_or_refused(tokens):
    with suppress(LatexError):
        assert fromstring(as_mathml(" ".join(tokens), False)).tag == "math"
