from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseware.arithmetic.display import fixed, plain
from courseware.arithmetic.formulas import Node, evaluate, parse
from courseware.arithmetic.operations import FormulaError, within
from courseware.arithmetic.working import written


class Names:
    def value(self, name):
        return {"a": F(3), "row": {"x": F(1)}, "rows": [{"x": F(1)}, {"x": F(2)}]}[name]


def value(text):
    return evaluate(parse(text), Names())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2 == 0.3", True),
        ("2 × a ^ 2 − 1", 17),
        ("1 < a ≤ 3 and not false", True),
        ("'a−b' if a > 2 else 1 / 0", "a−b"),
        ("rows.x", [1, 2]),
        ("rows[-1].x + row['x']", 3),
        ("a in [1, 2]", False),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["row.__class__", "a.numerator", "(lambda: 1)()", "[x for x in rows]", "f'{a}'"],
        *["'a' * 9", "true + 1", "0x10", "1_0", "1j", "rows[2]", "rows[0.5]", "1 if a else 2"],
        *["-" * 500 + "1", "(" * 500 + "1" + ")" * 500, "a; a", "a % 2", "1e999"],
    ],
)
def test_refusals(text):
    with pytest.raises(FormulaError):
        value(text)


sums = st.recursive(
    st.integers(-9, 9).filter(bool).map(lambda n: Node("literal", value=F(n))),
    lambda inner: st.builds(Node, st.sampled_from("+−×÷"), st.tuples(inner, inner), st.none()),
    max_leaves=8,
)


@given(sums)
def test_working_keeps_the_brackets_that_matter(node):
    def outcome(tree):
        try:
            return evaluate(tree, Names())
        except FormulaError:
            return None

    assert outcome(parse(written(node))) == outcome(node)


@given(st.fractions(), st.fractions(), st.fractions(min_value=0))
def test_within(first, second, tolerance):
    assert within(first, second, tolerance) == (abs(first - second) <= tolerance)
    assert within(first, first + tolerance, tolerance)


@given(st.decimals(-1000, 1000, places=6), st.integers(0, 5))
def test_rounding_agrees_with_decimal(number, places):
    assert Decimal(fixed(F(number), places)) == number.quantize(
        Decimal(10) ** -places, ROUND_HALF_UP
    )


def test_plain():
    values = [F(2, 375), F(13, 1000), F(-100, 3), F(8), F(0)]
    assert list(map(plain, values)) == ["0.005333", "0.013", "-33.33", "8", "0"]
