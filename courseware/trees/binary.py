"""Score the splits of a table of 0s and 1s by counting, with no sort of any column."""

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.frontier import Frontier
from courseware.trees.gains import gains
from courseware.trees.training import TrainingSet

# A count must fit in its byte, so longer runs are summed in pieces.
LANE_LIMIT = 255


def binary_gains(
    training: TrainingSet, front: Frontier, lanes: Array, drawn: Ints | None
) -> Floats:
    """The gain of each column (down), or each one drawn, in each node (across)."""
    nodes, width = len(front.size), training.matrix.shape[1]
    # Line the rows up by class and node, so that each count is the sum of one run.
    row_bits = len(lanes).bit_length()
    keys = front.y * nodes
    keys += front.node
    keys <<= row_bits
    keys |= front.row
    if front.tally.size << row_bits <= 2**32:
        keys = keys.astype(np.uint32)
    keys.sort()
    keys &= (1 << row_bits) - 1
    cells = lanes.take(keys, axis=0)[:, : -(-width // 8)]

    lengths = front.tally.ravel()
    filled = lengths.nonzero()[0]
    starts = (lengths.cumsum() - lengths).take(filled)
    if lengths.max() <= LANE_LIMIT:
        sums = np.add.reduceat(cells, starts).view(np.uint8)
    else:
        begins = np.zeros(len(cells), dtype=bool)
        begins[::LANE_LIMIT] = begins[starts] = True
        pieces = begins.nonzero()[0]
        partial = np.add.reduceat(cells, pieces).view(np.uint8).astype(np.uint32)
        sums = np.add.reduceat(partial.view(np.uint64), pieces.searchsorted(starts)).view(np.uint32)
    ones = np.zeros((len(lengths), sums.shape[1]), dtype=sums.dtype)
    ones[filled] = sums
    node, table = np.arange(nodes), ones.reshape(training.classes, nodes, -1)
    if drawn is None:
        table = table.transpose(0, 2, 1)[:, :width]
    else:
        table = table.reshape(training.classes, -1).take(node * sums.shape[1] + drawn, axis=1)
    counts = table.astype(np.intp, order="C")
    # A split's gain is the same from either side, so the 1s can stand for the left.
    return gains(training, front, node, counts.sum(axis=0), counts[1:])
