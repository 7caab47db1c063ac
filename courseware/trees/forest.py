"""Random forests: trees on bootstrap samples, each split among a few columns drawn for it."""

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
from courseware.trees.training import Options, read_training_set, require_whole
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
    rows, width = training.matrix.shape
    if training.rules.max_features is None:
        draw = isqrt(width) if training.classes else max(1, width // 3)
        training = replace(training, rules=replace(training.rules, max_features=draw))
    resample = _recent_sample if rows <= FEW_ROWS else _sample
    samples = (resample(seed, tree, rows, bool(training.classes)) for tree in range(trees))
    batches = grow_batches(training, samples, root_keys([seed], trees), progress)
    return Forest(training.schema, list(batches))


def _sample(seed: Seed, tree: int, rows: int, counted: bool) -> Ints:
    sample = bootstrap((seed, "bootstrap", tree), rows)
    # Rows in order are read faster. Counts are the same in any order, unlike sums of floats.
    return np.sort(sample) if counted else sample


# With few rows, seeding a draw is a third of a tree's cost, and a study of stability repeats them.
FEW_ROWS = 1000
_recent_sample = lru_cache(maxsize=256)(_sample)
