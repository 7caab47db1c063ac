from fractions import Fraction

import pytest

from courseware.figures import Stair, Staircase
from courseware.figures.cells import draw
from courseware.figures.stairs import nudge, price_at, stair_at
from tests.figures.samples import LONG_STAIRCASE, PRICES, STAIRCASE, TABLE


def staircase(*prices):
    stairs = [Stair(Fraction(price), len(prices) - i, f"T{i}") for i, price in enumerate(prices)]
    return Staircase("", stairs, TABLE)


CASES = [
    STAIRCASE,
    LONG_STAIRCASE,
    staircase(0),
    staircase(0, "1/3", "333334/1000000", "333335/1000000"),
    staircase(0, "1e-9", "2e-9", 5000),
]


def test_a_tie_keeps_the_smaller_tree():
    assert [stair_at(STAIRCASE, price).name for price in PRICES] == ["T0", "T1", "T2", "T3"]
    assert stair_at(STAIRCASE, PRICES[2] - Fraction(1, 10**30)).name == "T1"


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("width", [38, 110])
def test_arrow_keys_visit_every_stair_both_ways(case, width):
    alpha, names = Fraction(0), [stair.name for stair in case.stairs]
    for step in (1, -1):
        prices = [alpha]
        while (alpha := nudge(case, alpha, step, width)) != prices[-1]:
            assert (alpha - prices[-1]) * step > 0
            prices.append(alpha)
        assert list(dict.fromkeys(stair_at(case, price).name for price in prices)) == names[::step]
    assert alpha == 0


def test_many_steps_are_single_steps_in_turn():
    once = nudge(STAIRCASE, Fraction(1, 100), 1, 76)
    assert nudge(STAIRCASE, Fraction(1, 100), 2, 76) == nudge(STAIRCASE, once, 1, 76) > once


def test_a_click_gives_a_round_price_under_the_pointer():
    for column in range(3, 76):
        price = price_at(STAIRCASE, column, 76)
        axis = "".join(span.text for span in draw(STAIRCASE, 76, 9, alpha=price)[-3])
        assert axis.index("▲") == column
        assert (price * 10**5).denominator == 1
    assert price_at(STAIRCASE, -5, 76) == 0
    assert price_at(STAIRCASE, 500, 76) == price_at(STAIRCASE, 75, 76)


def test_prices_that_are_close_are_both_labelled():
    lines = draw(staircase(0, "0.03", "0.04", "0.18"), 74, 11)
    picture = "\n".join("".join(span.text for span in line) for line in lines)
    assert all(label in picture for label in ("0.03", "0.04", "0.18", "T1", "T2"))
