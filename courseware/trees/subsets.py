"""Find the best set of categories to send left, in all the nodes of a level at once."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.frontier import Frontier
from courseware.trees.gains import gains
from courseware.trees.schema import MAX_CATEGORIES
from courseware.trees.training import TrainingSet

# Every subset is tried up to this many categories. Beyond, they are put in order of the target,
# which finds the best subset in regression and for two classes (Breiman and others, 1984).
EXHAUSTIVE = 5
EXHAUSTIVE_MULTI_CLASS = 10
# With more classes no one order is sure to be best, so those of the commonest few are tried.
ORDERS = 4
CELLS = 1 << 21


class Scored(NamedTuple):
    rows: Array  # by node and category
    orders: Ints | None  # whose beginnings are the candidates, unless all subsets are
    gain: Floats  # by node and candidate


class Subsets:
    """`best` is each node's best gain from one categorical column."""

    def __init__(self, training: TrainingSet, front: Frontier, column: int) -> None:
        self.training, self.front, self.column = training, front, column
        named = len(training.schema.categories[column])
        self.levels = max(2, named + (named == MAX_CATEGORIES))
        most = EXHAUSTIVE_MULTI_CLASS if training.classes > 2 else EXHAUSTIVE
        self.exhaustive = self.levels <= most
        candidates = 2**self.levels if self.exhaustive else self.levels * ORDERS
        self.step = max(1, CELLS // ((training.classes or 1) * candidates))
        nodes = len(front.size)
        self.whole = self._score(front) if nodes <= self.step else None
        if self.whole is None:
            parts = self._in_parts(np.arange(nodes))
            self.best = np.concatenate([scored.gain.max(axis=1) for _, scored in parts])
        else:
            self.best = np.maximum.reduce(self.whole.gain, axis=1)

    def members(self, nodes: Ints, enough: Floats) -> Mask:
        """For each node, the categories that go left in the first subset that gains enough."""
        if self.whole is not None:
            return self._pick(self.whole, enough).take(nodes, axis=0)
        parts = self._in_parts(nodes)
        return np.concatenate([self._pick(scored, enough[part]) for part, scored in parts])

    def _in_parts(self, nodes: Ints) -> Iterator[tuple[Ints, Scored]]:
        for first in range(0, len(nodes), self.step):
            part = nodes[first : first + self.step]
            yield part, self._score(self.front.only(part))

    def _score(self, front: Frontier) -> Scored:
        table = _tabulate(self.training, front, self.column, self.levels)
        if self.exhaustive:
            orders, left = None, table @ _subsets(self.levels)
        else:
            orders = _orders(self.training, front, table)
            running = [np.take_along_axis(table, order[None], 2).cumsum(axis=2) for order in orders]
            left = np.concatenate(running, axis=2)
        node = np.arange(len(front.size))[:, None]
        return Scored(table[0], orders, gains(self.training, front, node, left[0], left[1:]))

    def _pick(self, scored: Scored, enough: Floats) -> Mask:
        rows, orders, gain = scored
        choice = (gain >= enough[:, None]).argmax(axis=1)
        if orders is None:
            members = _subsets(self.levels).T.take(choice, axis=0) > 0
        else:
            order = orders[choice // self.levels, np.arange(len(rows))]
            members = order.argsort(axis=1) <= (choice % self.levels)[:, None]
        # Categories that the node has not seen go right, so make that the larger side. The pool
        # of rare categories has no name to list, so it must go right too.
        flip = np.add.reduce(np.where(members, rows, -rows), axis=1) > 0
        if self.levels > MAX_CATEGORIES:
            flip = np.where(rows[:, -1] > 0, members[:, -1], flip)
        left: Mask = (members != flip[:, None]) & (rows > 0)
        return left


def _tabulate(training: TrainingSet, front: Frontier, column: int, levels: int) -> Array:
    """By node and category: the rows, then the sums that `gains` wants."""
    cells = len(front.size) * levels
    cell = front.node * levels + training.codes[column].take(front.row)
    if training.classes:
        table = np.bincount(front.y * cells + cell, minlength=training.classes * cells)
        table[:cells] = np.bincount(cell, minlength=cells)
    else:
        sums = np.bincount(cell, front.y, cells)
        table = np.concatenate([np.bincount(cell, minlength=cells), sums])
    return table.reshape(-1, len(front.size), levels)


def _orders(training: TrainingSet, front: Frontier, table: Array) -> Ints:
    """One or more orders of the categories, for each node."""
    sums = table[1:]
    if training.classes > 2:
        counts = np.concatenate([table[:1] - sums.sum(axis=0), sums])
        commonest = np.argsort(-front.tally, axis=0, kind="stable")[:ORDERS]
        sums = counts[commonest, np.arange(len(front.size))]
    # Rounded, so that equal means stay in the order of their codes.
    return np.argsort((sums / np.maximum(table[0], 1)).round(11), axis=2, kind="stable")


@cache
def _subsets(levels: int) -> Ints:
    """Each way to part the categories in two, as a column of 0s and 1s."""
    subsets: Ints = np.arange(1, 2 ** (levels - 1)) >> np.arange(levels)[:, None] & 1
    return subsets
