"""Price the splits of grown trees, and add up node values over nested subtrees."""

from itertools import pairwise

import numpy as np

from courseware.pruning.path import ROUNDING
from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.nodes import Nodes


def risks(nodes: Nodes, by: str) -> Array:
    if by not in ("error", "impurity"):
        raise ValueError(f'by is "error" or "impurity", not {by!r}')
    return nodes.errors if by == "error" else nodes.impurity * nodes.rows


def prices(nodes: Nodes, by: str) -> Floats:
    """For each node, the least alpha at which it no longer splits; 0 for a leaf.

    Counts are summed exactly and divided once, so prices that are equal as fractions are equal.
    """
    risk, inner = risks(nodes, by), nodes.inner
    saved = risk.take(inner) - risk[nodes.roots :: 2] - risk[nodes.roots + 1 :: 2]
    added, removed = _weakest_links(nodes, saved.astype(float))
    price = np.zeros(len(risk))
    price[inner] = added / (removed * nodes.rows.take(nodes.root.take(inner)))
    if risk.dtype.kind == "f":
        price[price <= _rounding(nodes, risk)] = 0
    return nodes.least_above(price)


def steps(tree: Nodes, price: Floats, by: str) -> tuple[Floats, Floats]:
    """One tree's prices, with those that differ by rounding error made one, and their list."""
    risk, order = risks(tree, by), price.argsort(kind="stable")
    rising = price.take(order)
    # The leaves, priced at 0, supply the first step.
    begins = np.ones(len(price), dtype=bool)
    if risk.dtype.kind != "f":
        begins[1:] = rising[1:] > rising[:-1]
        return price, rising[begins]
    begins[1:] = rising[1:] - rising[:-1] > _rounding(tree, risk).take(order[1:])
    alphas = rising[begins]
    return alphas.take(alphas.searchsorted(price, side="right") - 1), alphas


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


def _weakest_links(nodes: Nodes, added: Floats) -> tuple[Floats, Floats]:
    """The risk added and the leaves removed as each split gives way, given what it alone saves.

    A split takes with it those below that would outlast it; their own risk added is infinite.
    This is `pruning.links` in floats, for all the splits of a level at once.
    """
    removed, price, owner = np.ones(len(added)), added.copy(), np.arange(len(added))
    # Splits are numbered by their place in `inner`. A link's owner is its ancestor in the level.
    above = (nodes.inner - nodes.roots) >> 1
    bounds = nodes.inner.searchsorted([level.start for level in nodes.levels]).tolist()
    for stop, start in pairwise(bounds[-2::-1]):
        level, below = slice(start, stop), slice(stop, None)
        owner[below] = above.take(owner[below])
        links = (price[below] > price.take(owner[below])).nonzero()[0] + stop
        # Dearer links raise their owner's price, perhaps above some of them. Those drop out.
        while len(links):
            at = owner.take(links) - start
            risk = added[level] + np.bincount(at, added.take(links), stop - start)
            leaves = removed[level] + np.bincount(at, removed.take(links), stop - start)
            raised = risk / leaves
            dearer = links[price.take(links) >= raised.take(at)]
            if len(dearer) == len(links):
                added[level], removed[level], price[level] = risk, leaves, raised
                added[links], price[links] = np.inf, -np.inf
                break
            links = dearer
    return added, removed


def _rounding(nodes: Nodes, risk: Floats) -> Floats:
    """How far each node's price may be from its true one."""
    # One outlier can make the root's risk vast, and must not blur the prices of small nodes.
    blur: Floats = np.minimum(risk.take(nodes.root) / ROUNDING, risk * 1e-9)
    return blur / nodes.rows.take(nodes.root)
