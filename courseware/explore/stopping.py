"""Where rpart stops growing a tree at a given cp.

It mostly keeps the best subtree at that price, but it prices each link in one pass, and so can
give up a branch whose worth lies deep down.
"""

from typing import NamedTuple

import numpy as np

from courseware.trees import Tree
from courseware.trees.pricing import risks

MAX_DEPTH = 30


class Branch(NamedTuple):
    price: float  # The risk that it saves for each split, as rpart reckons it.
    risk: float  # Of its leaves, less any that it takes to be cut before itself.
    splits: int


def stopped_at(tree: Tree, cp: float, by: str) -> Tree:
    risk, left, right = risks(tree, by).tolist(), tree.left.tolist(), tree.right.tolist()
    least, splitting = cp * risk[0], np.zeros(len(risk), dtype=bool)

    def price(node: int, *children: Branch) -> float:
        saved: float = risk[node] - sum(child.risk for child in children)
        return saved / (sum(child.splits for child in children) + 1)

    def grow(node: int, most: float, depth: int) -> Branch:
        """`most` is the highest price that the splits above it leave for this node."""
        leaf = Branch(least, risk[node], 0)
        if left[node] < 0 or min(risk[node], most) <= least or depth == MAX_DEPTH:
            return leaf
        # rpart takes first the child of lower mean, or of earlier classes.
        first, second = sorted((left[node], right[node]), key=means.__getitem__)
        below = {first: grow(first, min(risk[node], most) - least, depth + 1)}
        hope = max(price(node, below[first]), risk[node] - risk[first])
        below[second] = grow(second, min(hope, most) - least, depth + 1)
        for child in sorted((second, first), key=lambda child: below[child].price):
            if price(node, *below.values()) <= below[child].price:
                break
            below[child] = Branch(least, risk[child], 0)
        if (own := price(node, *below.values())) <= least:
            return leaf
        splitting[node] = True
        one, other = below.values()
        return Branch(own, one.risk + other.risk, one.splits + other.splits + 1)

    means = tree.prediction
    if tree.classes is not None:
        means = tree.counts @ np.arange(len(tree.classes)) / tree.rows
    grow(0, risk[0], 0)
    return tree.keep(splitting)
