"""Random forests: trees on bootstrap samples, each split among a few columns drawn for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import isqrt
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.trees.arrays import Array, Floats, Ints, Progress
from courseware.trees.draws import Seed, bootstrap
from courseware.trees.growth import BATCH_ROWS, grow_batches, root_keys
from courseware.trees.nodes import Nodes
from courseware.trees.schema import Schema
from courseware.trees.training import Options, TrainingSet, read_training_set, require_whole
from courseware.trees.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Forest:
    schema: Schema
    batches: list[Nodes]

    @property
    def classes(self) -> Array | None:
        return self.schema.classes

    @cached_property
    def trees(self) -> list[Tree]:
        return [tree for nodes in self.batches for tree in Tree.each_of(nodes)]

    def predict(self, X: ArrayLike) -> Array:
        mean = self._mean(X)
        return mean[:, 0] if self.classes is None else self.schema.likeliest(mean)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The mean of the trees' class shares."""
        self.schema.require_classes()
        return self._mean(X)

    def _mean(self, X: ArrayLike) -> Floats:
        matrix = self.schema.matrix(X)
        total = np.zeros((len(matrix), 1 if self.classes is None else len(self.classes)))
        for nodes in self.batches:
            votes = np.ascontiguousarray(
                nodes.value[:, None] if self.classes is None else nodes.tally / nodes.rows[:, None]
            )
            step = max(1, BATCH_ROWS // nodes.roots)
            for start in range(0, len(matrix), step):
                block = slice(start, start + step)
                for leaves in nodes.leaves_of(matrix[block]):
                    total[block] += votes.take(leaves, axis=0)
        return total / sum(nodes.roots for nodes in self.batches)


def grow_forest(
    X: ArrayLike,
    y: ArrayLike,
    criterion: str = "gini",
    *,
    trees: int = 100,
    seed: Seed = 0,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Forest:
    """`max_features` defaults to the square root of the columns, or a third in regression."""
    require_whole("trees", trees, 1)
    training = read_training_set(X, y, criterion, **options)
    (forest,) = forests(training, [(np.arange(len(training.matrix)), seed)], trees, progress)
    return forest


def forests(
    training: TrainingSet,
    samples: Sequence[tuple[Ints, Seed]],
    trees: int,
    progress: Progress | None,
) -> list[Forest]:
    """A forest for each set of rows and its seed. All their trees are grown together."""
    if training.rules.max_features is None:
        width = training.matrix.shape[1]
        draw = isqrt(width) if training.classes else max(1, width // 3)
        training = replace(training, rules=replace(training.rules, max_features=draw))
    keys = root_keys([seed for _, seed in samples], trees)
    # A study of stability gives every forest one seed, and with few rows a draw is dear.
    resample = lru_cache(trees if len(samples) > 1 else 0)(bootstrap)
    row_sets = (
        rows.take(resample((seed, "bootstrap", tree), len(rows)))
        for rows, seed in samples
        for tree in range(trees)
    )
    if training.classes:
        # Rows in order are read faster. Counts are the same in any order, unlike sums of floats.
        row_sets = (np.sort(rows) for rows in row_sets)
    found, done = [Forest(training.schema, []) for _ in samples], 0
    for nodes in grow_batches(training, row_sets, keys, progress):
        # A batch may begin or end among one forest's trees.
        for first in range(-(done % trees), nodes.roots, trees):
            found[(done + first) // trees].batches.append(nodes.between(first, first + trees))
        done += nodes.roots
    return found
