"""Price the splits of grown trees, and add up node values over nested subtrees."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from courseware.pruning.links import weakest_links
from courseware.pruning.path import ROUNDING
from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.nodes import Nodes

# Risks that are not counts are rounded to whole numbers, with this many to the root's risk.
GRAIN = 2.0**120


def risks(nodes: Nodes, by: str) -> Array:
    if by not in ("error", "impurity"):
        raise ValueError(f'by is "error" or "impurity", not {by!r}')
    return nodes.errors if by == "error" else nodes.impurity * nodes.rows


def prices(nodes: Nodes, by: str) -> Floats:
    """For each node, the least alpha at which it no longer splits; 0 for a leaf."""
    risk = risks(nodes, by)
    roots = slice(nodes.roots)
    unit, whole, slack = np.ones(nodes.roots), risk.tolist(), [0] * len(risk)
    if risk.dtype.kind == "f":
        unit = np.where(risk[roots] > 0, risk[roots], 1)
        risk = risk / unit.take(nodes.root) * GRAIN
        # One outlier can make the root's risk vast, and must not blur the prices of small nodes.
        blur = np.minimum(GRAIN / ROUNDING, risk * 1e-9)
        whole, slack = list(map(int, risk.tolist())), list(map(int, blur.tolist()))
        unit /= GRAIN
    lists = nodes.left.tolist(), nodes.right.tolist(), whole
    alphas = {}
    trees = zip(_upward(nodes), unit.tolist(), nodes.rows[roots].tolist(), strict=True)
    for upward, scale, rows in trees:
        (_, _, free), *cuts = weakest_links(upward, *lists, slack)
        alphas.update(dict.fromkeys(free, 0.0))
        for added, removed, cut in cuts:
            for node in cut:
                alphas[node] = added / (removed * rows) * scale
    price = np.where(nodes.left < 0, 0, np.inf)
    price[list(alphas)] = list(alphas.values())
    return nodes.least_above(price)


def totals(nodes: Nodes, among: Ints, values: Array, strength: Array, limits: Array) -> Array:
    """For each limit, the sum of `values` over the leaves left when only stronger nodes split.

    `among` lists the nodes of the trees to count, and no node may be stronger than its parent.
    `values` has a value a node, or a row of them for each sum.
    """
    is_leaf = nodes.left.take(among) < 0
    leaves, inner = among[is_leaf], among[~is_leaf]
    inner = inner.take(strength.take(inner).argsort(kind="stable"))
    left = nodes.left.take(inner)
    added = values.take(inner, -1) - values.take(left, -1) - values.take(left + 1, -1)
    # A running sum, unlike `sum`, adds in the same order on every platform.
    running = np.concatenate([values.take(leaves, -1), added], -1).cumsum(-1)
    cut = strength.take(inner).searchsorted(limits, side="right")
    return running.take(cut + (len(leaves) - 1), -1)


def _upward(nodes: Nodes) -> Iterator[list[int]]:
    """The inner nodes of each tree, children first."""
    tree = nodes.root.take(nodes.inner)
    inner = nodes.inner.take(tree.argsort(kind="stable")).tolist()
    bounds = [0, *np.bincount(tree, minlength=nodes.roots).cumsum().tolist()]
    return (inner[start:stop][::-1] for start, stop in pairwise(bounds))
