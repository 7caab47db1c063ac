"""Choose each node's split from the candidates of every column, and send rows down it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.binary import binary_gains
from courseware.trees.draws import lots
from courseware.trees.frontier import Frontier
from courseware.trees.gains import LEAST_GAIN, tie_width
from courseware.trees.gaps import RIGHT, UNSEEN, Gaps
from courseware.trees.ordered import Thresholds
from courseware.trees.subsets import Subsets
from courseware.trees.training import TrainingSet

# A gain that falls short of the least gain only by rounding error is enough.
GAIN_SLACK = 1 - 1e-9


class Splits(NamedTuple):
    """The question that each node asks, as arrays with an entry a node."""

    feature: Ints  # -1 where the node does not split
    threshold: Floats  # NaN unless the split is numeric; rows at or below it go left
    members: Array  # a row of bits, set for the codes that go left; all clear unless categorical
    gain: Floats  # the fall in the node's own impurity
    missing: Ints  # the side that a numeric split learnt for missing values; 0 if it saw none

    def take(self, nodes: Ints) -> "Splits":
        return Splits._make(field.take(nodes, axis=0) for field in self)


def no_splits(training: TrainingSet, nodes: int) -> Splits:
    members = np.zeros((nodes, training.member_bytes), dtype=np.uint8)
    gain, missing = np.zeros(nodes), np.zeros(nodes, dtype=np.intp)
    return Splits(np.full(nodes, -1), np.full(nodes, np.nan), members, gain, missing)


class Router:
    """Sends rows of one matrix through a set of splits.

    `otherwise` says which nodes send a missing value right if they saw none in training.
    """

    def __init__(
        self, splits: Splits, matrix: Array, otherwise: Callable[[Ints], Mask] | None = None
    ) -> None:
        self.splits, self.matrix, self.otherwise = splits, matrix, otherwise
        self.categorical = None
        if np.count_nonzero(splits.members):
            self.categorical = np.isnan(splits.threshold) & (splits.feature >= 0)

    def cells(self, row: Ints, node: Ints) -> Array:
        """The cell of each row that its node asks about."""
        cell = self.splits.feature.take(node)
        cell += row * self.matrix.shape[1]
        return self.matrix.take(cell)

    def goes_right(self, row: Ints, node: Ints) -> Mask:
        """Which way each row leaves its node. At a leaf the answer is False."""
        splits, cells = self.splits, self.cells(row, node)
        right: Mask = cells > splits.threshold.take(node)
        if len(at := np.isnan(cells).nonzero()[0]):
            side = splits.missing.take(asking := node.take(at))
            right[at] = side == RIGHT
            if self.otherwise is not None:
                right[at] |= (side == UNSEEN) & self.otherwise(asking)
        if self.categorical is not None and len(at := self.categorical.take(node).nonzero()[0]):
            code = cells.take(at).astype(np.intp)
            right[at] = splits.members[node.take(at), code >> 3] >> (code & 7) & 1 == 0
        return right


def choose(training: TrainingSet, front: Frontier) -> Splits:
    """The split of each node. Where its feature is -1, the other fields mean nothing."""
    rules = training.rules
    if not training.classes:
        front = front.standardised()
    splits = _search(training, front, rules.max_features)
    if rules.max_features is not None and len(stuck := (splits.feature < 0).nonzero()[0]):
        # None of the columns drawn could split these nodes, so they may look at the rest.
        for mine, wider in zip(splits, _search(training, front.only(stuck), None), strict=True):
            mine[stuck] = wider
    if rules.min_gain:
        splits.feature[splits.gain < rules.min_gain * GAIN_SLACK] = -1
    return splits


def _search(training: TrainingSet, front: Frontier, draw: int | None) -> Splits:
    """The best split of each node, among `draw` columns drawn for it, or among all."""
    nodes, width = len(front.size), training.matrix.shape[1]
    # The highest lots are drawn, and the highest lot wins a tie.
    lot, drawn = lots(front.key, width), None
    if draw is not None and draw < width:
        lot, drawn = np.arange(1, draw + 1)[:, None], lot.argsort(axis=0)[-draw:]
    # Gains have a row for each column that is looked at, which is its slot.
    gain, thresholds = _numeric_gains(training, front, drawn)
    subsets = {}
    for column in training.schema.categories:
        subsets[column] = Subsets(training, front, column)
        if drawn is None:
            gain[column] = subsets[column].best
        else:
            np.copyto(gain, subsets[column].best, where=drawn == column)
    gaps = Gaps(training, front, drawn, gain) if len(training.incomplete) else None
    if gaps is not None:
        gain = gaps.best

    best = np.maximum.reduce(gain)
    enough = np.maximum(best - tie_width(training, front), LEAST_GAIN)
    slot = (lot * (gain >= enough)).argmax(axis=0)
    feature = slot if drawn is None else drawn[slot, np.arange(nodes)]
    threshold = np.full(nodes, 0.5) if thresholds is None else thresholds.lowest(feature, enough)
    missing = np.zeros(nodes, dtype=np.intp)
    if gaps is not None:
        threshold, missing = gaps.settle(slot, feature, enough, threshold)
    members = np.zeros((nodes, training.member_bytes), dtype=np.uint8)
    for column, found in subsets.items():
        if len(won := (feature == column).nonzero()[0]):
            packed = np.packbits(found.members(won, enough), axis=1, bitorder="little")
            members[won, : packed.shape[1]] = packed
            threshold[won] = np.nan
    feature[best == 0] = -1
    # A standardised target's gains are in units of its node's variance.
    unit = front.size if training.classes else front.size / front.tally[1]
    return Splits(feature, threshold, members, (best - LEAST_GAIN) / unit, missing)


def _numeric_gains(
    training: TrainingSet, front: Frontier, drawn: Ints | None
) -> tuple[Floats, Thresholds | None]:
    """The rows of categorical columns are left to be filled in."""
    if training.lanes is not None:
        return binary_gains(training, front, training.lanes, drawn), None
    slots = training.matrix.shape[1] if drawn is None else len(drawn)
    if not len(training.numeric):
        return np.empty((slots, len(front.size))), None
    thresholds = Thresholds(training, front, training.numeric if drawn is None else drawn)
    if len(thresholds.best) == slots:
        return thresholds.best, thresholds
    return thresholds.best.take(training.slots, axis=0), thresholds
