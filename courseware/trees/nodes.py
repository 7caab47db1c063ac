"""The nodes of one or more trees as arrays, level by level.

The roots come first. After them come the children of the nodes that split, in pairs and in their
parents' order, so the shape of the trees follows from which nodes split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.draws import lots, scramble
from courseware.trees.schema import Schema
from courseware.trees.splits import GAIN_SLACK, Router, Splits
from courseware.trees.training import REGRESSION, n_log_n


@dataclass(frozen=True, eq=False, repr=False)
class Nodes:
    schema: Schema
    criterion: str
    roots: int
    splits: Splits
    rows: Ints
    tally: Array  # a row a node: its counts by class, or its mean and variance
    key: Array

    @property
    def feature(self) -> Ints:
        return self.splits.feature

    @property
    def threshold(self) -> Floats:
        return self.splits.threshold

    @property
    def gain(self) -> Floats:
        return self.splits.gain

    @cached_property
    def inner(self) -> Ints:
        return (self.feature >= 0).nonzero()[0]

    @cached_property
    def left(self) -> Ints:
        left = np.full(len(self.rows), -1)
        left[self.inner] = np.arange(self.roots, len(left), 2)
        return left

    @cached_property
    def right(self) -> Ints:
        return self.left + (self.left >= 0)

    @cached_property
    def parent(self) -> Ints:
        return np.concatenate([np.full(self.roots, -1), self.inner.repeat(2)])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth."""
        bounds = [0, self.roots]
        while bounds[-1] < len(self.rows):
            bounds.append(self.roots + 2 * int(self.inner.searchsorted(bounds[-1])))
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    @cached_property
    def depth(self) -> Ints:
        return np.arange(len(self.levels)).repeat([at.stop - at.start for at in self.levels])

    @cached_property
    def root(self) -> Ints:
        """The tree that each node belongs to."""
        return self.least_above(np.arange(len(self.rows)))

    @cached_property
    def value(self) -> Array:
        """What each node predicts as a leaf: a mean, or a place in `classes`."""
        if self.criterion == REGRESSION:
            return self.tally[:, 0]
        by_class = np.ascontiguousarray(self.tally.T)
        most = by_class == by_class.max(axis=0)
        label: Array = (lots(scramble(self.key), len(most)) * most).argmax(axis=0)
        return label

    @property
    def prediction(self) -> Array:
        """The label, or the mean, that each node predicts as a leaf."""
        classes = self.schema.classes
        return self.value if classes is None else classes[self.value]

    @cached_property
    def errors(self) -> Array:
        """Each node's training loss as a leaf: rows misclassified, or the sum of squares."""
        if self.criterion == REGRESSION:
            return self.rows * self.impurity
        wrong: Array = self.rows - self.tally.max(axis=1)
        return wrong

    @cached_property
    def impurity(self) -> Floats:
        """Gini's index, entropy in bits, or the variance."""
        if self.criterion == REGRESSION:
            return self.tally[:, 1]
        if self.criterion == "entropy":
            total = n_log_n(self.rows) - n_log_n(self.tally).sum(axis=1)
        else:
            total = (self.rows**2 - (self.tally**2).sum(axis=1)) / self.rows
        impurity: Floats = total / self.rows
        return impurity

    def least_above(self, values: Array) -> Array:
        """For each node, the least of the values on the way from its root down to it."""
        least = values.copy()
        for at in self.levels[1:]:
            np.minimum(least[at], least.take(self.parent[at]), out=least[at])
        return least

    def larger_right(self, node: Ints) -> Mask:
        """Whether these nodes split, with no more training rows on the left than on the right."""
        left = self.left.take(node)
        larger: Mask = (left >= 0) & (2 * self.rows.take(left) <= self.rows.take(node))
        return larger

    def descend(self, matrix: Array, row: Ints, node: Ints) -> Ints:
        """The leaf that each row reaches from the node that it starts at."""
        onward = np.arange(len(self.rows))
        onward[self.inner] = np.arange(self.roots, len(onward), 2)
        leaf, entry = np.empty_like(node), np.arange(len(node))
        router = Router(self.splits, matrix, self.larger_right)
        for depth in range(1, len(self.levels)):
            node = onward.take(node) + router.goes_right(row, node)
            # Rows wait at their leaves, and are set aside only now and then, which is cheaper.
            if depth % 4 == 0:
                leaf[entry] = node
                moving = (self.feature.take(node) >= 0).nonzero()[0]
                entry, row, node = entry.take(moving), row.take(moving), node.take(moving)
        leaf[entry] = node
        return leaf

    def leaves_of(self, matrix: Array, trees: Ints | None = None) -> Ints:
        """The leaf of each row (across) in each tree (down), or in each of those given."""
        trees, rows = np.arange(self.roots) if trees is None else trees, len(matrix)
        leaves = self.descend(matrix, np.tile(np.arange(rows), trees.size), trees.repeat(rows))
        return leaves.reshape(*trees.shape, rows)

    def losses(self, leaf: Ints, target: Array) -> Floats:
        """Two rows: each node's loss as a leaf on the rows that pass it, and the sum of squares."""
        if self.criterion != REGRESSION:
            nodes, classes = self.tally.shape
            # The first row counts the labels that training never saw.
            cell = (target + 1) * nodes + leaf
            counts = np.bincount(cell, minlength=(classes + 1) * nodes).reshape(-1, nodes)
            for at in reversed(self.levels[1:]):
                firsts, seconds = slice(at.start, at.stop, 2), slice(at.start + 1, at.stop, 2)
                counts[:, self.parent[firsts]] = counts[:, firsts] + counts[:, seconds]
            wrong = (counts.sum(axis=0) - counts[self.value + 1, np.arange(nodes)]).astype(float)
            return np.array([wrong, wrong])
        total, squares = both = np.zeros((2, len(self.rows)))
        node = leaf
        while len(node):
            loss = (self.value[node] - target) ** 2
            np.add.at(total, node, loss)
            np.add.at(squares, node, loss * loss)
            below_root = node >= self.roots
            node, target = self.parent.take(node[below_root]), target[below_root]
        return both

    def of_trees(self, first: int, stop: int) -> Ints:
        """The nodes of these trees, one tree after another."""
        order, bounds = self._by_tree
        return order[bounds[first] : bounds[min(stop, self.roots)]]

    def between(self, first: int, stop: int) -> Self:
        """These trees alone."""
        roots = min(stop, self.roots) - max(first, 0)
        if roots == self.roots:
            return self
        return self.part_of(self, ((self.root >= first) & (self.root < stop)).nonzero()[0], roots)

    @cached_property
    def _by_tree(self) -> tuple[Ints, list[int]]:
        return self.root.argsort(kind="stable"), [0, *np.bincount(self.root).cumsum().tolist()]

    def within(self, max_depth: int | None, min_samples_split: int, min_gain: float) -> Mask:
        """Which nodes still split under these limits."""
        splitting: Mask = (self.feature >= 0) & (self.rows >= min_samples_split)
        if max_depth is not None:
            splitting &= self.depth < max_depth
        if min_gain:
            splitting &= self.least_above(self.gain) >= min_gain * GAIN_SLACK
        return splitting

    def keep(self, splitting: Mask) -> Self:
        """The trees in which only these nodes split, and only while all above them do."""
        splitting = self.least_above(splitting & (self.feature >= 0))
        kept = (splitting.take(self.parent) | (self.parent < 0)).nonzero()[0]
        part = self.part_of(self, kept, self.roots)
        for field, blank in zip(part.splits, (-1, np.nan, 0, 0, 0), strict=True):
            field[~splitting[kept]] = blank
        return part

    @classmethod
    def each_of(cls, whole: "Nodes") -> Iterator[Self]:
        """The trees of `whole`, in order."""
        return (cls.part_of(whole, whole.of_trees(tree, tree + 1)) for tree in range(whole.roots))

    @classmethod
    def part_of(cls, whole: "Nodes", kept: Ints, roots: int = 1) -> Self:
        """Trees from some of the nodes of `whole`."""
        arrays = whole.rows[kept], whole.tally[kept], whole.key[kept]
        part = cls(whole.schema, whole.criterion, roots, whole.splits.take(kept), *arrays)
        # These cost little more for a batch than for one tree, so fill the part's cache.
        for name in ("value", "errors", "depth"):
            vars(part)[name] = getattr(whole, name).take(kept)
        return part


def join(parts: Sequence[Nodes]) -> tuple[Nodes, Ints]:
    """The trees of all the parts, and where each node is in a list of one part after another."""
    order = np.concatenate([part.depth for part in parts]).argsort(kind="stable")
    fields = zip(*((*part.splits, part.rows, part.tally, part.key) for part in parts), strict=True)
    *splits, rows, tally, key = (np.concatenate(field).take(order, axis=0) for field in fields)
    schema, criterion, roots = parts[0].schema, parts[0].criterion, sum(p.roots for p in parts)
    return Nodes(schema, criterion, roots, Splits(*splits), rows, tally, key), order
