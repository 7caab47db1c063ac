"""The exact cost-complexity path of any binary tree."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm
from numbers import Rational, Real
from operator import index
from typing import Any, NamedTuple

from courseware.pruning.links import weakest_links

# A float that needs more digits than this was computed, not typed, and carries rounding error.
TYPED_DIGITS = 14
# Prices of such risks are one price if they differ by under one part in this of the largest risk.
ROUNDING = 10**13
MAX_EXPONENT = 400


class Step(NamedTuple):
    """The smallest optimal subtree from `alpha` up to the next step's."""

    alpha: Fraction
    leaves: int
    risk: Fraction
    cut: tuple[int, ...]  # the nodes that become leaves here, none of them under another


def pruning_path(left: Iterable[Any], right: Iterable[Any], risk: Iterable[Any]) -> list[Step]:
    """Every subtree that some price per leaf keeps, largest first.

    Node 0 is the root, a leaf's children are -1, and `risk` is each node's risk as a leaf.
    A float is read as the decimal that it prints as. If any risk is a computed float, prices
    that differ only by rounding error are merged.
    """
    lefts, rights, given = _children(left, "left"), _children(right, "right"), list(risk)
    if not len(lefts) == len(rights) == len(given):
        raise ValueError(
            "left, right and risk need one entry a node, "
            f"but have {len(lefts)}, {len(rights)} and {len(given)}"
        )
    inner = _inner_nodes(lefts, rights)
    read = [_read(value, node) for node, value in enumerate(given)]
    unit = lcm(*{denominator for _, denominator, _ in read})
    whole = [numerator * (unit // denominator) for numerator, denominator, _ in read]
    rounded = any(inexact for _, _, inexact in read)
    slack = [max(map(abs, whole)) // ROUNDING if rounded else 0] * len(whole)

    leaves = len(inner) + 1
    total = sum(value for value, child in zip(whole, lefts, strict=True) if child == -1)
    steps: list[Step] = []
    for added, removed, nodes in weakest_links(reversed(inner), lefts, rights, whole, slack):
        leaves -= removed
        total += added
        alpha = Fraction(added, removed * unit) if steps else Fraction(0)
        steps.append(Step(alpha, leaves, Fraction(total, unit), tuple(sorted(nodes))))
    return steps


def _children(given: Iterable[Any], side: str) -> list[int]:
    try:
        return [index(child) for child in given]
    except TypeError:
        raise ValueError(f"{side} must list whole numbers: a node's index, or -1") from None


def _inner_nodes(left: list[int], right: list[int]) -> list[int]:
    """The nodes that split, parents first, once the arrays are known to describe one tree."""
    if not left:
        raise ValueError("a tree needs at least its root")
    reached, inner, seen = [0], [], {0}
    for node in reached:
        children = left[node], right[node]
        if children == (-1, -1):
            continue
        for child in children:
            if child == -1:
                raise ValueError(f"node {node} has one child; it needs two, or none")
            if not 0 <= child < len(left):
                raise ValueError(f"node {node} has child {child}, but there is no such node")
            if child in seen:
                raise ValueError(f"node {child} is reached twice, so this is not a tree")
            seen.add(child)
        inner.append(node)
        reached += children
    if len(reached) < len(left):
        lost = min(set(range(len(left))) - seen)
        raise ValueError(f"node {lost} cannot be reached from the root, which is node 0")
    return inner


def _read(value: object, node: int) -> tuple[int, int, bool]:
    """A risk's numerator and denominator, and whether it carries rounding error."""
    if isinstance(value, Rational):
        return int(value.numerator), int(value.denominator), False
    if not isinstance(value, Real | Decimal) or not (number := Decimal(str(value))).is_finite():
        raise ValueError(f"the risk of node {node} must be a finite number, not {value!r}")
    if abs(number.adjusted()) > MAX_EXPONENT:
        raise ValueError(f"the risk of node {node} has an exponent beyond ±{MAX_EXPONENT}")
    numerator, denominator = number.as_integer_ratio()
    long = denominator > 1 and len(number.as_tuple().digits) > TYPED_DIGITS
    return numerator, denominator, long and not isinstance(value, Decimal)
