"""Choose alpha by k-fold cross-validation, as Breiman and rpart do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.pruning import least_error, one_se
from courseware.trees import draws
from courseware.trees.arrays import Floats, Ints, Progress
from courseware.trees.growth import entries, grow_batches, root_keys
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

    path: Path
    errors: list[float]
    standard_errors: list[float]

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        path = self.path
        columns = [x.tolist() for x in (path.alphas, path.cps, path.leaves, path.training_errors)]
        return tuple(map(Row, range(len(path)), *columns, self.errors, self.standard_errors))

    @property
    def best(self) -> Row:
        return self.rows[self.step(within_one_se=False)]

    @property
    def one_se(self) -> Row:
        return self.rows[self.step(within_one_se=True)]

    def step(self, *, within_one_se: bool) -> int:
        """The step that a rule chooses, found without building the rows."""
        sizes = range(len(self.errors), 0, -1)
        if within_one_se:
            return one_se(self.errors, self.standard_errors, sizes)
        return least_error(self.errors, sizes)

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
    (table,) = tables(training, [(np.arange(len(training.matrix)), seed)], folds, by, progress)
    return table


def tables(
    training: TrainingSet,
    samples: Sequence[tuple[Ints, draws.Seed]],
    folds: int | ArrayLike,
    by: str,
    progress: Progress | None,
) -> Iterator[Table]:
    """A table for each set of rows and its seed. All their trees are grown together."""
    assigned = [(rows, _assign(folds, seed, len(rows))) for rows, seed in samples]
    # A sample's first tree has every row, and each of the others leaves out a fold.
    count = int(assigned[0][1].max()) + 2
    kept = (rows[fold != out] for rows, fold in assigned for out in range(-1, count - 1))
    held_out = (rows[fold == out] for rows, fold in assigned for out in range(-1, count - 1))
    keys = root_keys([seed for _, seed in samples], count)
    done = 0
    for nodes in grow_batches(training, kept, keys, progress):
        price = prices(nodes, by)
        row, root = entries(list(islice(held_out, nodes.roots)))
        losses = nodes.losses(nodes.descend(training.matrix, row, root), training.target.take(row))
        # A batch may begin or end among one sample's trees.
        for first in range(-(done % count), nodes.roots, count):
            if first >= 0:
                own = nodes.of_trees(first, first + 1)
                path = path_of(Tree.part_of(nodes, own), price.take(own), by)
                middles, sums = _middles(path.alphas), np.zeros((2, len(path)))
            if len(others := nodes.of_trees(max(first + 1, 0), first + count)):
                sums += totals(nodes, others, losses, price, middles)
            if first + count <= nodes.roots:
                yield _table(path, sums)
        done += nodes.roots


def _middles(alphas: Floats) -> Floats:
    """Where each step is tried: at the geometric middle of its interval."""
    roots = np.sqrt(alphas)
    # The nudge settles an exact tie with a fold's own price for the smaller tree, as elsewhere.
    return np.concatenate([roots[:-1] * roots[1:] * (1 + 1e-12), [np.inf]])


def _table(path: Path, sums: Floats) -> Table:
    """From the held-out rows' summed loss, and summed squared loss, at each step."""
    rows = int(path.grown.rows[0])
    error, mean_square = sums / rows
    spread = np.sqrt(np.maximum(mean_square - error**2, 0) / rows)
    return Table(path, error.tolist(), spread.tolist())


def _assign(folds: int | ArrayLike, seed: draws.Seed, rows: int) -> Ints:
    if isinstance(folds, Integral):
        return draws.folds((seed, "folds"), rows, int(folds))
    given = np.asarray(folds)
    if given.shape != (rows,) or (given == given[0]).all():
        raise ValueError("folds is a whole number, or gives each row one of two or more folds")
    return np.unique(given, return_inverse=True)[1]
