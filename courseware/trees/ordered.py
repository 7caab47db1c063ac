"""Find the best threshold of numeric columns, with one sort for all the nodes of a level."""

import numpy as np

from courseware.trees.arrays import Floats, Ints
from courseware.trees.frontier import Frontier
from courseware.trees.scans import CellScan, Layout, RunScan
from courseware.trees.training import TrainingSet

# Cells scanned at a time: enough to spread the cost of a call, few enough to need little memory.
BLOCK = 1 << 19
# It is quicker to score every cut than to find those worth scoring, unless there are more classes
# than this, or a scan has many cells and a typical value has many rows.
FEW_CLASSES, FEW_CELLS, FEW_REPEATS = 5, 1 << 14, 100
_NEIGHBOURS = np.array([[0], [1]])


class Thresholds:
    """`best` is the best gain of each column (down) in each node (across).

    `columns` is a rising list that all nodes share, or a table with a list for each node.
    """

    def __init__(self, training: TrainingSet, front: Frontier, columns: Ints) -> None:
        self.columns = columns
        entries, nodes = len(front.row), len(front.size)
        starts = front.size.cumsum() - front.size
        position, node = np.arange(entries), np.arange(nodes).repeat(front.size)
        low_bits = ((training.classes or entries) - 1).bit_length()
        rows = position - (starts - 1).take(node)
        self.layout = Layout(training, front, low_bits, starts, position, node, rows)

        shift = training.ranks.bits + low_bits
        if nodes << shift > 2**63:
            raise ValueError("X has too many rows for one tree; use 2,000,000 or fewer")
        tags = front.node << shift | (front.y if training.classes else position)
        self.tags = tags.astype(np.uint32) if nodes << shift <= 2**32 else tags

        # The chi-square test holds the counts of every class at once.
        held = training.classes if training.rules.chi_square and training.classes else 1
        step = max(1, BLOCK // (entries * held))
        self.whole = self._scan(columns) if step >= len(columns) else None
        if self.whole is None:
            blocks = range(0, len(columns), step)
            self.best = np.concatenate([self._scan(columns[at : at + step]).best for at in blocks])
        else:
            self.best = self.whole.best

    def lowest(self, column: Ints, enough: Floats) -> Floats:
        """For each node, the lowest threshold that gains enough, half-way between two values.

        It is NaN if either is missing, and means nothing if the node's column was not searched.
        """
        scan, ranks = self.whole, self.layout.training.ranks
        if scan is None:
            scan, slot = self._scan(column[None]), np.zeros_like(column)
        elif self.columns.ndim == 1:
            slot = self.columns[:-1].searchsorted(column)
        else:
            slot = (self.columns == column).argmax(axis=0)
        pair = scan.keys.take(scan.first(slot, enough) + _NEIGHBOURS, mode="clip")
        rank = pair >> self.layout.low_bits & ((1 << ranks.bits) - 1)
        values = ranks.values.take(rank + ranks.starts.take(column), mode="clip")
        halves = values / 2
        middle = halves[0] + halves[1]
        # Between neighbouring floats there is no middle.
        threshold: Floats = np.where(middle >= values[1], values[0], middle)
        return threshold

    def _scan(self, columns: Ints) -> CellScan | RunScan:
        training, front = self.layout.training, self.layout.front
        table = training.ranks.table
        if columns.ndim == 1:
            keys = table.take(columns, axis=0).take(front.row, axis=1)
        else:
            keys = table.take((columns * table.shape[1]).take(front.node, axis=1) + front.row)
        keys = keys.astype(self.tags.dtype, copy=False)
        keys <<= self.layout.low_bits
        keys |= self.tags
        keys.sort(axis=1)
        repeats = keys.size > FEW_CELLS and table.size > FEW_REPEATS * len(training.ranks.values)
        in_runs = training.classes > (0 if repeats else FEW_CLASSES)
        return (RunScan if in_runs else CellScan)(self.layout, keys)
