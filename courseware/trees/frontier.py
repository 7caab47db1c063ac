"""One level of a batch of growing trees: its nodes, and the rows that have reached them."""

from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Ints


class Frontier(NamedTuple):
    # One entry for each row of each tree, in no particular order.
    row: Ints
    node: Ints
    y: Array
    excess: Array  # in regression, y less the mean of its node; otherwise empty
    # One entry a node.
    key: Array  # a hash of the tree's seed and the way down, which settles the node's ties
    size: Ints
    tally: Array  # a row of counts a class; in regression, a row of means and one of variances

    def only(self, kept: Ints) -> "Frontier":
        """The same level with only these nodes, which are in rising order, numbered afresh."""
        if len(kept) == len(self.size):
            return self
        number = np.full(len(self.size), -1)
        number[kept] = np.arange(len(kept))
        node = number.take(self.node)
        entries = (node >= 0).nonzero()[0]
        return Frontier(
            self.row.take(entries),
            node.take(entries),
            self.y.take(entries),
            self.excess.take(entries) if len(self.excess) else self.excess,
            self.key.take(kept),
            self.size.take(kept),
            self.tally.take(kept, axis=1),
        )

    def standardised(self) -> "Frontier":
        """With a regression target of mean 0 and variance 1 in each node, whatever its scale."""
        scores = self.excess / np.sqrt(self.tally[1]).take(self.node)
        return Frontier(self.row, self.node, scores, scores, self.key, self.size, self.tally)


def gather(row: Ints, node: Ints, y: Array, key: Array, classes: int) -> Frontier:
    """Sum up the rows of each node."""
    nodes = len(key)
    if classes:
        cell = y * nodes
        cell += node
        counts = np.bincount(cell, minlength=classes * nodes).reshape(classes, nodes)
        return Frontier(row, node, y, y[:0], key, counts.sum(axis=0), counts)
    size = np.bincount(node)
    # Measured from one of its own values, a constant node has a variance of exactly 0.
    tally = np.empty((2, nodes))
    origin = tally[0]
    origin[node] = y
    offset = y - origin.take(node)
    mean = np.bincount(node, offset) / size
    offset -= mean.take(node)
    origin += mean
    tally[1] = np.bincount(node, offset * offset) / size
    return Frontier(row, node, y, offset, key, size, tally)
