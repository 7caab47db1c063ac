"""Weakest-link pruning in whole numbers, in one pass from the leaves up."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

# The links that give way at one price: risk added, leaves removed, and the nodes that are cut.
Cut = tuple[int, int, list[int]]


def weakest_links(
    upward: Iterable[int],
    left: Sequence[int],
    right: Sequence[int],
    risk: Sequence[int],
    slack: Sequence[int],
) -> list[Cut]:
    """The cuts in order of price. The first holds those that are free, and may be empty.

    `upward` lists the inner nodes of one tree, children before parents. A node's `slack` is how
    far its price may lie above another and still be the same price.
    """
    # Unequal fractions with denominators below n differ by more than 1/n², so flooring at this
    # scale keeps both their order and their ties.
    scale = len(left) ** 2
    # Under each node, the links that give way before it does: a heap with the dearest on top.
    below: dict[int, list[tuple[int, int, int, int]]] = {}
    heap: list[tuple[int, int, int, int]] = []
    for node in upward:
        first, second = left[node], right[node]
        heap, other = below.pop(first, []), below.pop(second, [])
        if len(heap) < len(other):
            heap, other = other, heap
        for link in other:
            heappush(heap, link)
        added, removed = risk[node] - risk[first] - risk[second], 1
        price, near = added * scale, slack[node] * scale
        # A link that would outlast this node goes with it instead.
        while heap and (price <= near or price + heap[0][0] <= near):
            _, more_risk, more_leaves, _ = heappop(heap)
            added += more_risk
            removed += more_leaves
            price = added * scale // removed
        heappush(heap, (-price, added, removed, node))
        below[node] = heap

    cuts, level = [], 0
    added = removed = 0
    nodes: list[int] = []
    for negated, more_risk, more_leaves, node in sorted(heap, reverse=True):
        if -negated > level + slack[node] * scale:
            cuts.append((added, removed, nodes))
            level, added, removed, nodes = -negated, 0, 0, []
        added += more_risk
        removed += more_leaves
        nodes.append(node)
    return [*cuts, (added, removed, nodes)]
