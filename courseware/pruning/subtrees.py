"""The pruning path of subtrees that are given as a table of sizes and risks."""

from collections.abc import Sequence
from fractions import Fraction


def lower_envelope(
    leaves: Sequence[Fraction], risks: Sequence[Fraction]
) -> list[tuple[Fraction, int]]:
    """(α, index) for each subtree that is the smallest optimal one from that α up to the next.

    The subtrees come largest first.
    """
    path: list[tuple[Fraction, int]] = []
    for index, (size, risk) in enumerate(zip(leaves, risks, strict=True)):
        while path:
            start, last = path[-1]
            alpha = (risk - risks[last]) / (leaves[last] - size)
            if alpha > start:
                break
            path.pop()
        else:
            alpha = Fraction(0)
        path.append((alpha, index))
    return path
