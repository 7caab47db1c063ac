"""How much evidence a slip needs before it is named."""

from fractions import Fraction as F

import pytest

from courseware.arithmetic.typed import read_number
from courseware.course.diagnosis import diagnose
from courseware.course.quantities.base import Slip

COMMON = Slip("slip", "That is it.")
RARE = COMMON._replace(rare=True)
LONG_SHOT = RARE._replace(long_shot=True)
FIRM, HEDGED = "That is it.", "Perhaps that is it."


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("slip", "value", "typed", "feedback"),
    [
        (COMMON, "0.01666", "0.017", FIRM),
        (COMMON, "0.01666", "0.016", None),
        (COMMON, "0.01666", "0.0166", FIRM),
        (COMMON, "0.08666", "0.086", FIRM),
        (RARE, "0.017", "0.017", HEDGED),
        (RARE, "0.01666", "0.017", None),
        (RARE, "0.08666", "0.087", HEDGED),
        (RARE, "0.01666", "0.0167", FIRM),
        (LONG_SHOT, "0.087", "0.087", None),
        (LONG_SHOT, "0.087", "0.174 / 2", FIRM),
        (LONG_SHOT, "0.08666", "0.0867", FIRM),
        (LONG_SHOT, "8.7", "8.7", FIRM),
    ],
)
def test_a_less_likely_slip_needs_more_digits(sign, slip, value, typed, feedback):
    reading = read_number(typed if sign > 0 else f"-{typed}")
    found = diagnose(reading, sign * F("0.05"), [(slip, sign * F(value))])
    assert (found and found.feedback) == feedback
