"""Choose one tree from a table of estimated errors. Rows may come in any order."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

Number = TypeVar("Number", Fraction, float)


def least_error(errors: Sequence[Number], leaves: Sequence[int]) -> int:
    """The row of least error; of several, the one with the fewest leaves."""
    if len(errors) != len(leaves) or len(errors) == 0:
        raise ValueError("errors and leaves need one entry a tree, and at least one tree")
    return min(range(len(errors)), key=lambda row: (errors[row], leaves[row]))


def one_se(
    errors: Sequence[Number], standard_errors: Sequence[Number], leaves: Sequence[int]
) -> int:
    """The row with the fewest leaves whose error is at most the least plus its standard error."""
    best = least_error(errors, leaves)
    if len(standard_errors) != len(errors) or not standard_errors[best] >= 0:
        raise ValueError("each tree needs a standard error of 0 or more")
    limit = errors[best] + standard_errors[best]
    within = (row for row, error in enumerate(errors) if error <= limit)
    return min(within, key=lambda row: (leaves[row], errors[row]))
