"""One possible shape for a table of nested subtrees, which gives only their sizes."""

from collections.abc import Iterator
from itertools import count, pairwise

from courseware.arithmetic.operations import FormulaError
from courseware.course.quantities.base import Quantity
from courseware.course.values import Record, Rows, spoken
from courseware.figures import Drawing, Node, Table
from courseware.figures.layout import CUT, leaves_text

MOST_LEAVES = 64
NOTE = f"One shape that fits the table. Leaves are numbered, and {CUT} is a cut."


def _splits(sizes: list[int]) -> dict[int, int]:
    """The leaves of the smallest subtree in which each node splits. Node n has 2n and 2n + 1.

    Each step up the table grows one branch, from the shallowest leaf.
    """
    splits: dict[int, int] = {}
    leaves = [1]
    for small, big in pairwise(sorted({1, *sizes})):
        branch = [leaves.pop(0)]
        for _ in range(big - small):
            splits[node := branch.pop(0)] = big
            branch += [2 * node, 2 * node + 1]
        leaves = sorted(leaves + branch)
    return splits


@Quantity
def drawn_subtree(subtrees: Rows, subtree: Record) -> Drawing:
    """One row of a table as a tree with that many leaves. The rows' drawings are nested."""
    sizes, size = list(map(int, subtrees["leaves"])), int(subtree["leaves"])
    if max(sizes) > MOST_LEAVES or size not in sizes:
        raise FormulaError(f"Only a row of a table of up to {MOST_LEAVES} leaves can be drawn.")
    splits = _splits(sizes)

    def drawn(node: int, numbers: Iterator[int]) -> Node:
        if node in splits and splits[node] <= size:
            return Node("○", "", [drawn(2 * node, numbers), drawn(2 * node + 1, numbers)])
        return Node(str(next(numbers)), cut=node in splits)

    title = f"{subtree.name}: {leaves_text(size)}"
    cells = [[subtree.name, str(size), spoken(subtree["error"])]]
    table = Table(title, ["Subtree", "Leaves", "Training error"], cells, subtrees.note)
    return Drawing(title, drawn(1, count(1)), table, NOTE)
