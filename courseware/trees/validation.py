"""Choose alpha by k-fold cross-validation, as Breiman and rpart do."""

from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.pruning import least_error, one_se
from courseware.trees import draws
from courseware.trees.arrays import Floats, Ints, Progress
from courseware.trees.growth import grow_batches, root_keys
from courseware.trees.nodes import Nodes
from courseware.trees.pricing import prices, totals
from courseware.trees.training import Options, TrainingSet, read_training_set
from courseware.trees.tree import Path, Tree, path_of


class Row(NamedTuple):
    step: int
    alpha: float
    cp: float
    leaves: int
    training_error: float
    error: float
    standard_error: float


@dataclass(frozen=True, eq=False)
class Table:
    """A row for each step of the path of the tree grown on all the rows, largest first."""

    rows: tuple[Row, ...]
    best: Row
    one_se: Row
    path: Path

    def tree(self, row: Row) -> Tree:
        return self.path.tree(row.step)


def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    folds: int | ArrayLike = 10,
    seed: draws.Seed = 0,
    *,
    criterion: str = "gini",
    by: str = "error",
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Table:
    """Estimate the error of each subtree on the path. `folds` is a count, or each row's fold."""
    training = read_training_set(X, y, criterion, **options)
    rows = len(training.matrix)
    fold = _assign(folds, seed, rows)
    count = int(fold.max()) + 1
    # Tree 0 has every row; tree k + 1 leaves out fold k.
    row_sets = ((fold != left_out).nonzero()[0] for left_out in range(-1, count))
    batches = grow_batches(training, row_sets, root_keys(seed, count + 1), progress)

    first = next(batches)
    price = prices(first, by)
    own = (first.root == 0).nonzero()[0]
    path = path_of(Tree.part_of(first, own), price[own], by)
    # Each step is tried at the geometric middle of its interval. The nudge settles an exact tie
    # with a fold's own price in favour of the smaller tree, as everywhere else.
    roots = np.sqrt(path.alphas)
    middles = np.append(roots[:-1] * roots[1:] * (1 + 1e-12), np.inf)

    sums, tree = np.zeros((2, len(path))), fold + 1
    for nodes in chain([first], batches):
        price = price if nodes is first else prices(nodes, by)
        sums += _held_out_losses(training, nodes, tree, price, middles)
        tree = tree - nodes.roots
    error, mean_square = sums / rows
    spread = np.sqrt(np.maximum(mean_square - error**2, 0) / rows)

    columns = path.alphas, path.cps, path.leaves, path.training_errors, error, spread
    table = tuple(map(Row, range(len(path)), *(column.tolist() for column in columns)))
    errors, leaves = error.tolist(), path.leaves.tolist()
    chosen = least_error(errors, leaves), one_se(errors, spread.tolist(), leaves)
    return Table(table, table[chosen[0]], table[chosen[1]], path)


def _held_out_losses(
    training: TrainingSet, nodes: Nodes, tree: Ints, price: Floats, alphas: Floats
) -> list[Floats]:
    """At each alpha, the summed loss and squared loss of the rows that this batch left out."""
    row = ((tree >= 0) & (tree < nodes.roots)).nonzero()[0]
    leaf = nodes.descend(training.matrix, row, tree.take(row))
    losses = nodes.losses(leaf, training.target.take(row))
    return [totals(nodes, loss, price, alphas) for loss in losses]


def _assign(folds: int | ArrayLike, seed: draws.Seed, rows: int) -> Ints:
    if isinstance(folds, Integral):
        return draws.folds((seed, "folds"), rows, int(folds))
    given = np.asarray(folds)
    if given.shape != (rows,) or (given == given[0]).all():
        raise ValueError("folds is a whole number, or gives each row one of two or more folds")
    return np.unique(given, return_inverse=True)[1]
