"""Score the splits of a table of 0s and 1s by counting, with no sort of any column."""

import numpy as np

from courseware.trees.arrays import Array, Floats
from courseware.trees.frontier import Frontier
from courseware.trees.gains import gains
from courseware.trees.problem import Problem

LANE_LIMIT = 2**16 - 1


def binary_gains(problem: Problem, front: Frontier, lanes: Array) -> Floats:
    """The gain of each column (down) in each node (across)."""
    nodes, width = len(front.size), problem.matrix.shape[1]
    # Line the rows up by class and node, so that each count is the sum of one run.
    row_bits = len(lanes).bit_length()
    keys = (front.y * nodes + front.node) << row_bits | front.row
    if front.tally.size << row_bits <= 2**32:
        keys = keys.astype(np.uint32)
    keys.sort()
    cells = lanes.take(keys & ((1 << row_bits) - 1), axis=0)

    lengths = front.tally.ravel()
    filled = lengths.nonzero()[0]
    starts = (lengths.cumsum() - lengths).take(filled)
    if lengths.max() <= LANE_LIMIT:
        sums = np.add.reduceat(cells, starts).view(np.uint16)
    else:
        sums = np.add.reduceat(cells.view(np.uint16), starts, dtype=np.intp)
    ones = np.zeros((width, len(lengths)), dtype=np.intp)
    ones[:, filled] = sums[:, :width].T
    # A split's gain is the same from either side, so the 1s can stand for the left.
    counts = ones.reshape(width, -1, nodes).swapaxes(0, 1)
    return gains(problem, front, np.arange(nodes), counts.sum(axis=0), counts[1:])
