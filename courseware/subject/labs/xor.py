"""XOR: A and B each run evenly from 1 to 20, and Y is 1 when just one of them is above 10."""

import numpy as np

from courseware.trees.arrays import Array, Ints
from courseware.trees.nodes import Nodes

NAMES = ("A", "B")
SIDE = 20
WHOLE = SIDE**2


def rows(words: Array) -> tuple[Array, Array]:
    """A row of X and its y from the low bits of each random word."""
    X = np.column_stack(np.divmod((words.view(np.int64) & 0xFFFFFFFF) % WHOLE, SIDE)) + 1
    return X, (X[:, 0] > SIDE // 2) != (X[:, 1] > SIDE // 2)


def losses(trees: Nodes) -> Ints:
    """For each node, how many of the WHOLE inputs reach it and have the other label."""
    X, y = rows(np.arange(WHOLE, dtype=np.uint64))
    leaf, label = trees.leaves_of(trees.schema.matrix(X)), trees.schema.target(y * 1, WHOLE)
    wrong: Ints = trees.losses(leaf.ravel(), np.tile(label, trees.roots))[0].astype(np.intp)
    return wrong
