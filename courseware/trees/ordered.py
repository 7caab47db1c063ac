"""Score every threshold of numeric columns, in all the nodes of a level at once.

A cell's node, rank and class (in regression, its entry) are packed into one integer. One sort of
those lines up every node, and running sums then give the left side of every threshold.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.frontier import Frontier
from courseware.trees.gains import FORBIDDEN, gains
from courseware.trees.problem import Problem

# Cells scanned at a time: enough to spread the cost of a call, few enough to stay in the cache.
BLOCK = 1 << 16


class Scan(NamedTuple):
    """Some columns (down) in sorted order (across), with the gain of a cut after each cell."""

    places: Array  # node and rank
    gain: Floats


class Scanner:
    """The layout that all the sorted columns of one level share."""

    def __init__(self, problem: Problem, front: Frontier) -> None:
        self.problem, self.front = problem, front
        entries, nodes = len(front.row), len(front.size)
        self.starts = front.size.cumsum() - front.size
        self.position = np.arange(entries)
        self.owner = np.arange(nodes).repeat(front.size)
        self.rows = self.position - (self.starts - 1).repeat(front.size)
        self.low_bits = ((problem.classes or entries) - 1).bit_length()
        shift = problem.ranks.bits + self.low_bits
        if nodes << shift > 2**63:
            raise ValueError("X has too many rows for one tree; use 2,000,000 or fewer")
        tags = front.node << shift | (front.y if problem.classes else self.position)
        self.tags = tags.astype(np.uint32) if nodes << shift <= 2**32 else tags
        self.scores = front.y if problem.classes else front.standardised()
        self.whole: Scan | None = None

    def best(self, columns: Ints) -> Floats:
        """The best gain of each column (down) in each node (across).

        `columns` is a list that all nodes share, or a table with a list for each node.
        """
        step = max(1, BLOCK // len(self.position))
        found = []
        for first in range(0, len(columns), step):
            scan = self._scan(columns[first : first + step])
            found.append(np.maximum.reduceat(scan.gain, self.starts, axis=1))
            self.whole = scan if step >= len(columns) else None
        return found[0] if len(found) == 1 else np.concatenate(found)

    def thresholds(self, column: Ints, slot: Ints, enough: Floats) -> Floats:
        """For each node, the lowest threshold that gains enough, half-way between two values.

        `slot` is the place of each node's column among those given to `best`.
        """
        if self.whole is None:
            places, gain = (table[0] for table in self._scan(column[None]))
        else:
            cells = (slot * len(self.position)).take(self.owner) + self.position
            places, gain = self.whole.places.take(cells), self.whole.gain.take(cells)
        hits = (gain >= enough.take(self.owner)).nonzero()[0]
        # Clipping affects only the nodes that take no numeric split, whose result is not used.
        first = hits.take(hits.searchsorted(self.starts), mode="clip") if len(hits) else self.starts
        ranks = self.problem.ranks
        pair = places.take(first + _NEIGHBOURS, mode="clip") & ((1 << ranks.bits) - 1)
        low, high = ranks.values.take(pair + ranks.starts.take(column), mode="clip")
        middle = low / 2 + high / 2
        # Between neighbouring floats there is no middle.
        threshold: Floats = np.where(middle < high, middle, low)
        return threshold

    def _scan(self, columns: Ints) -> Scan:
        problem, front = self.problem, self.front
        table = problem.ranks.table
        if columns.ndim == 1:
            keys = table.take(columns, axis=0).take(front.row, axis=1)
        else:
            keys = table.take((columns * table.shape[1]).take(front.node, axis=1) + front.row)
        keys = keys.astype(self.tags.dtype, copy=False)
        keys <<= self.low_bits
        keys |= self.tags
        keys.sort(axis=1)
        places = keys >> self.low_bits
        keys &= (1 << self.low_bits) - 1
        tied = np.ones(keys.shape, dtype=bool)
        np.equal(places[:, 1:], places[:, :-1], out=tied[:, :-1])

        if problem.classes > 2:
            cells = (~tied).ravel().nonzero()[0]
            position = cells - cells // keys.shape[1] * keys.shape[1]
            node = self.owner.take(position)
            counts = self._class_counts(keys, cells)
            gain = np.full(keys.shape, FORBIDDEN)
            gain.ravel()[cells] = gains(problem, front, node, self.rows.take(position), counts)
        else:
            gain = gains(problem, front, self.owner, self.rows, [self._running_sums(keys)])
            np.putmask(gain, tied, FORBIDDEN)
        return Scan(places, gain)

    def _running_sums(self, tags: Array) -> Array:
        """The count of the second class, or the sum of the target, from the start of each node."""
        if self.problem.classes:
            totals = self.front.tally[1]
            sums: Array = tags.astype(np.intp)
            sums[:, self.starts[1:]] -= totals[:-1]
            return sums.cumsum(axis=1, out=sums)
        sums = self.scores.take(tags)
        sums.cumsum(axis=1, out=sums)
        if len(self.starts) > 1:
            # Each node sums to 0, but its rounding error must not reach the next.
            drift = sums[0].take(self.starts - 1)
            drift[0] = 0
            sums -= drift.take(self.owner)
        return sums

    def _class_counts(self, labels: Array, cells: Ints) -> Iterator[Array]:
        """Counts up to `cells` of each class but the first; several share one running sum."""
        tally = self.front.tally
        bits = int(tally.max()).bit_length()
        labels = labels.astype(np.intp)
        for first in range(1, len(tally), 63 // bits):
            shifts = np.arange(min(63 // bits, len(tally) - first)) * bits
            unit = np.zeros(len(tally), dtype=np.int64)
            unit[first : first + len(shifts)] = 1 << shifts
            sums = unit.take(labels)
            sums[:, self.starts[1:]] -= unit @ tally[:, :-1]
            packed = sums.cumsum(axis=1, out=sums).take(cells)
            for shift in shifts.tolist():
                yield packed >> shift & ((1 << bits) - 1)


_NEIGHBOURS = np.array([[0], [1]])
