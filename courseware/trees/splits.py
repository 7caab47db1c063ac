"""Choose each node's split from the candidates of every column, and send rows down it."""

from typing import NamedTuple

import numpy as np

from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.binary import binary_gains
from courseware.trees.draws import lots
from courseware.trees.frontier import Frontier
from courseware.trees.gains import FORBIDDEN, tie_width
from courseware.trees.ordered import Scanner
from courseware.trees.problem import Problem
from courseware.trees.subsets import best_subsets

# A gain that falls short of the least gain only by rounding error is enough.
GAIN_SLACK = 1 - 1e-9


class Splits(NamedTuple):
    """One entry a node."""

    feature: Ints  # -1 where the node does not split
    threshold: Floats  # NaN unless the split is numeric; rows at or below it go left
    members: Array  # a row of bits, set for the codes that go left; all clear unless categorical
    gain: Floats  # the fall in the node's own impurity

    def take(self, nodes: Ints) -> "Splits":
        return Splits._make(field.take(nodes, axis=0) for field in self)


def no_splits(problem: Problem, nodes: int) -> Splits:
    categories = problem.schema.categories
    width = max(map(len, categories.values())) // 8 + 1 if categories else 0
    members = np.zeros((nodes, width), dtype=np.uint8)
    return Splits(np.full(nodes, -1), np.full(nodes, np.nan), members, np.zeros(nodes))


def goes_right(splits: Splits, matrix: Array, row: Ints, node: Ints) -> Mask:
    """Which way each row leaves its node. At a leaf the answer is False."""
    cells = matrix.take(row * matrix.shape[1] + splits.feature.take(node))
    right: Mask = cells > splits.threshold.take(node)
    if splits.members.size:
        categorical = np.isnan(splits.threshold) & (splits.feature >= 0)
        at = categorical.take(node).nonzero()[0]
        if len(at):
            code = cells.take(at).astype(np.intp)
            right[at] = splits.members[node.take(at), code >> 3] >> (code & 7) & 1 == 0
    return right


def choose(problem: Problem, front: Frontier) -> Splits:
    rules = problem.rules
    splits = _search(problem, front, rules.max_features)
    if rules.max_features is not None and (stuck := splits.feature < 0).any():
        # None of the columns drawn could split these nodes, so they may look at the rest.
        for mine, wider in zip(splits, _search(problem, front.only(stuck), None), strict=True):
            mine[stuck] = wider
    if rules.min_gain:
        splits.feature[splits.gain < rules.min_gain * GAIN_SLACK] = -1
    return splits


def _search(problem: Problem, front: Frontier, draw: int | None) -> Splits:
    """The best split of each node, among `draw` columns drawn for it, or among all."""
    nodes, width = len(front.size), problem.matrix.shape[1]
    node = np.arange(nodes)
    # The highest lots are drawn, and the highest lot wins a tie.
    lot = lots(front.key, width)
    drawn = lot.argsort(axis=0)[-draw:] if draw is not None and draw < width else None

    scanner = None
    if problem.lanes is not None:
        gain = binary_gains(problem, front, problem.lanes)
    else:
        gain = np.full((width, nodes), FORBIDDEN)
        if len(problem.numeric):
            scanner = Scanner(problem, front)
            if drawn is None:
                gain[problem.numeric] = scanner.best(problem.numeric)
            else:
                gain[drawn, node] = scanner.best(drawn)
    subsets = {}
    for column in problem.schema.categories:
        gain[column], subsets[column] = best_subsets(problem, front, column)
    if drawn is not None:
        gain[lot < lot[drawn[0], node]] = FORBIDDEN

    best = gain.max(axis=0)
    enough = best - tie_width(problem, front)
    feature = (lot * (gain >= enough)).argmax(axis=0)
    splits = no_splits(problem, nodes)
    if scanner is None:
        splits.threshold[:] = 0.5
    elif drawn is None:
        slot = problem.numeric.searchsorted(feature) % len(problem.numeric)
        splits.threshold[:] = scanner.thresholds(feature, slot, enough)
    else:
        slot = (drawn == feature).argmax(axis=0)
        splits.threshold[:] = scanner.thresholds(feature, slot, enough)
    for column, members in subsets.items():
        if len(won := (feature == column).nonzero()[0]):
            packed = np.packbits(members.take(won, axis=0), axis=1, bitorder="little")
            splits.members[won, : packed.shape[1]] = packed
            splits.threshold[won] = np.nan
    splits.feature[:] = np.where(best > FORBIDDEN, feature, -1)
    splits.gain[:] = np.maximum(best, 0) / (
        front.size if problem.classes else front.size / front.tally[1]
    )
    return splits
