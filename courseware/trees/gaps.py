"""Learn which way a numeric split sends the rows whose value is missing.

The usual search ranks missing values last, which sends them right. This one ranks them first.
"""

import numpy as np

from courseware.trees.arrays import Floats, Ints
from courseware.trees.frontier import Frontier
from courseware.trees.ordered import Thresholds
from courseware.trees.training import TrainingSet

LEFT, UNSEEN, RIGHT = -1, 0, 1


class Gaps:
    """`best` is `gain`, by slot and node, raised where missing values do better on the left."""

    def __init__(
        self, training: TrainingSet, front: Frontier, drawn: Ints | None, gain: Floats
    ) -> None:
        self.training, self.front, self.going_right = training, front, gain
        columns = training.incomplete if drawn is None else drawn
        self.going_left = Thresholds(training, front, training.ranks.missing_first.take(columns))
        where = columns if drawn is None else slice(None)
        self.best = gain.copy()
        self.best[where] = np.maximum(gain[where], self.going_left.best)

    def settle(
        self, slot: Ints, column: Ints, enough: Floats, threshold: Floats
    ) -> tuple[Floats, Ints]:
        """Each node's threshold and side, given its threshold with missing values on the right."""
        training, front = self.training, self.front
        left = self.going_right[slot, np.arange(len(slot))] < enough
        other = self.going_left.lowest(training.ranks.missing_first.take(column), enough)
        threshold = np.where(left, other, threshold)
        # A cut beside the missing values parts them from all the rest, which then go left.
        apart = np.isnan(threshold)
        threshold[apart] = np.inf
        gaps = np.isnan(training.matrix[front.row, column.take(front.node)])
        seen = np.bincount(front.node, gaps) > 0
        return threshold, np.where(seen, np.where(left & ~apart, LEFT, RIGHT), UNSEEN)
