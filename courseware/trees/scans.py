"""Score every threshold of sorted columns, in all the nodes of a level at once.

A scan is given a row of sorted keys for each column. A key packs a cell's node, its rank and, in
the low bits, its class (in regression, its entry), so running sums give every left side.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.frontier import Frontier
from courseware.trees.gains import gains
from courseware.trees.training import TrainingSet


class Layout(NamedTuple):
    """What all the sorted columns of one level share."""

    training: TrainingSet
    front: Frontier
    low_bits: int
    starts: Ints  # each node's first position
    position: Ints
    node: Ints  # by position
    rows: Ints  # by position: how many rows a cut after it sends left


class CellScan:
    """Score a cut after every cell. Regression must, as any change of value may be the best."""

    def __init__(self, layout: Layout, keys: Array) -> None:
        self.layout, self.keys = layout, keys
        flat, one = keys.ravel(), 1 << layout.low_bits
        new_value = np.zeros(keys.shape, dtype=bool)
        np.greater_equal(flat[1:] ^ flat[:-1], one, out=new_value.ravel()[:-1])
        sums = self._sums(keys & (one - 1))
        self.gain = gains(layout.training, layout.front, layout.node, layout.rows, sums, new_value)
        # Floats of one sign are in the order of their bits, which are compared faster.
        self.best = np.maximum.reduceat(self.gain.view(np.int64), layout.starts, axis=1).view(float)

    def _sums(self, low: Array) -> list[Array]:
        classes = self.layout.training.classes
        if classes:
            labels = range(1, classes)
            return [self._running((low == label).astype(np.int32)) for label in labels]
        # Whole numbers are summed ten times as fast as floats, and no error builds up.
        scale = 2.0 ** (62 - len(self.layout.node).bit_length())
        return [
            self._running((self.layout.front.y * scale).astype(np.int64).take(low)) * (1 / scale)
        ]

    def _running(self, values: Array) -> Array:
        """Running sums, begun afresh in each node."""
        np.add.accumulate(values, axis=1, dtype=values.dtype, out=values)
        if len(self.layout.starts) > 1:
            before = values[0].take(self.layout.starts - 1)
            before[0] = 0
            values -= before.take(self.layout.node)
        return values

    def first(self, slot: Ints, enough: Floats) -> Ints:
        """For each node, the first cell in its row of keys after which a cut gains enough."""
        layout = self.layout
        cells = (slot * len(layout.node)).take(layout.node) + layout.position
        hit = self.gain.take(cells) >= enough.take(layout.node)
        # A last resort, so that every node has an answer.
        hit[-1] = True
        hits = hit.nonzero()[0]
        return cells.take(hits.take(hits.searchsorted(layout.starts)))


class RunScan:
    """Take cells in runs of one class, and score only the ends of runs."""

    def __init__(self, layout: Layout, keys: Array) -> None:
        self.layout, self.keys = layout, keys
        columns, entries = keys.shape
        # The last cell of each node, in each column.
        lasts = np.arange(-1, keys.size - 1, entries)[:, None] + (layout.starts + layout.front.size)
        ends, cuts = self._run_ends(lasts)
        self.cells = ends if cuts is None else ends.take(cuts)
        bounds = self.cells.searchsorted(lasts.ravel())
        position = self.cells - self.cells // entries * entries
        self.gain = gains(
            layout.training,
            layout.front,
            layout.node.take(position),
            layout.rows.take(position),
            self._counts(ends, cuts, bounds.reshape(columns, -1)),
        )
        self.starts = np.concatenate([[0], bounds[:-1] + 1])
        self.best = np.maximum.reduceat(self.gain, self.starts).reshape(columns, -1)
        self.lengths = bounds - self.starts + 1

    def first(self, slot: Ints, enough: Floats) -> Ints:
        """For each node, the first cell in its row of keys after which a cut gains enough."""
        mine = slot * len(slot) + np.arange(len(slot))
        needed = np.full(len(self.starts), np.inf)
        needed[mine] = enough
        hit = self.gain >= needed.repeat(self.lengths)
        hit[-1] = True
        hits = hit.nonzero()[0]
        firsts: Ints = hits.take(hits.searchsorted(self.starts.take(mine)))
        return self.cells.take(firsts)

    def _run_ends(self, lasts: Ints) -> tuple[Ints, Ints | None]:
        """The last cell of each run, and which runs a cut may follow (None if all)."""
        rules, one = self.layout.training.rules, 1 << self.layout.low_bits
        flat = self.keys.ravel()
        change = np.empty_like(flat)
        np.bitwise_xor(flat[1:], flat[:-1], out=change[:-1])
        change[lasts] = 2 * one - 1
        new_value, new_class = change >= one, change & (one - 1) != 0
        end = new_value.copy()
        if rules.min_samples_leaf == 1 and not rules.chi_square:
            # The best cut never parts two values that hold one and the same class (Fayyad and
            # Irani, 1992), unless a rule forbids better ones.
            end[1:-1] &= ~(new_value[:-2] & new_value[2:])
        end |= new_class
        ends = end.nonzero()[0]
        cut = new_value.take(ends)
        return ends, None if cut.all() else cut.nonzero()[0]

    def _counts(self, ends: Ints, cuts: Ints | None, lasts: Ints) -> Iterator[Array]:
        """The count of each class but the first at every cut; several share one running sum."""
        tally = self.layout.front.tally
        label = (self.keys.take(ends) & ((1 << self.layout.low_bits) - 1)).astype(np.intp)
        length = ends + 1
        length[1:] = ends[1:] - ends[:-1]
        if cuts is not None:
            lasts = cuts.take(lasts)
        bits = int(tally.max()).bit_length()
        for first in range(1, len(tally), 63 // bits):
            shifts = range(0, min(63 // bits, len(tally) - first) * bits, bits)
            unit = np.zeros(len(tally), dtype=np.int64)
            unit[first : first + len(shifts)] = [1 << shift for shift in shifts]
            sums = unit.take(label)
            sums *= length
            # Start afresh for the next node. No cut follows a node's last cell, so it can pay.
            sums[lasts] -= unit @ tally
            sums = sums.cumsum()
            packed = sums if cuts is None else sums.take(cuts)
            for shift in shifts:
                yield packed if len(shifts) == 1 else packed >> shift & ((1 << bits) - 1)
