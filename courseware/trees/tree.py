"""One grown tree: its predictions, and the smaller trees that can be read off it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from courseware.pruning import least_error
from courseware.trees.arrays import Array, Floats, Ints, Mask, Progress
from courseware.trees.draws import Seed
from courseware.trees.gaps import LEFT
from courseware.trees.growth import grow_batches, root_keys
from courseware.trees.nodes import Nodes
from courseware.trees.pricing import prices, risks, totals
from courseware.trees.splits import GAIN_SLACK, Router
from courseware.trees.training import Options, Rules, read_training_set


class Tree(Nodes):
    """Node 0 is the root, and every node comes after its parent."""

    def __repr__(self) -> str:
        return f"<Tree: {self.leaves} leaves, depth {len(self.levels) - 1}, {self.criterion}>"

    @property
    def leaves(self) -> int:
        return len(self.inner) + 1

    @property
    def classes(self) -> Array | None:
        return self.schema.classes

    @property
    def counts(self) -> Ints:
        """The training rows of each node (down) in each class (across)."""
        self.schema.require_classes()
        return self.tally

    @property
    def features_used(self) -> Ints:
        return np.bincount(self.feature[self.inner]).nonzero()[0]

    @cached_property
    def missing_left(self) -> Mask:
        """Which nodes send a row left when the value that they ask about is missing."""
        blank, node = self.schema.matrix(np.full((1, len(self.schema.names)), np.nan)), self.inner
        left = np.zeros(len(self.rows), dtype=bool)
        left[node] = ~Router(self.splits, blank, self.larger_right).goes_right(
            np.zeros_like(node), node
        )
        return left

    def categories(self, node: int) -> tuple[Any, ...]:
        """The categories that go left from a categorical split, with None for a missing one."""
        codes = np.unpackbits(self.splits.members[node], bitorder="little").nonzero()[0]
        return tuple(self.schema.categories[self.feature[node]][code] for code in codes)

    def question(self, node: int) -> str:
        """What a node asks of a row, which goes left on a yes."""
        if self.feature[node] < 0:
            raise ValueError(f"node {node} is a leaf, and asks nothing")
        name = self.schema.names[self.feature[node]]
        levels = self.categories(node)
        if levels == (None,):
            return f"{name} is missing"
        if self.threshold[node] == np.inf:
            return f"{name} is not missing"
        named = ", ".join(str(level) for level in levels if level is not None)
        asked = f"{name} in {{{named}}}" if levels else f"{name} ≤ {self.threshold[node]:.10g}"
        return f"{asked} or missing" if self.learnt_missing_left(node) else asked

    def learnt_missing_left(self, node: int) -> bool:
        """Whether training rows with a missing value went left here."""
        return self.splits.missing[node] == LEFT or None in self.categories(node)

    def apply(self, X: ArrayLike) -> Ints:
        """The leaf that each row reaches."""
        leaves: Ints = self.leaves_of(self.schema.matrix(X))[0]
        return leaves

    def predict(self, X: ArrayLike) -> Array:
        return self.prediction[self.apply(X)]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the training rows in each row's leaf."""
        return (self.counts / self.rows[:, None])[self.apply(X)]

    def losses_on(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, int]:
        """Each node's loss as a leaf on those of these rows that pass it, and how many rows."""
        leaf = self.apply(X)
        if not len(leaf):
            raise ValueError("an error needs at least one row")
        return self.losses(leaf, self.schema.target(y, len(leaf)))[0], len(leaf)

    def cut(
        self, *, max_depth: int | None = None, min_samples_split: int = 2, min_gain: float = 0
    ) -> "Tree":
        """The tree that growing with these limits, and the same seed, would give."""
        Rules(max_depth=max_depth, min_samples_split=min_samples_split, min_gain=min_gain)
        return self.keep(self.within(max_depth, min_samples_split, min_gain))

    def prune(self, alpha: float, by: str = "error") -> "Tree":
        """The smallest subtree of least risk + alpha × leaves."""
        path = self.path(by)
        return path.tree(path.step_at(alpha))

    def path(self, by: str = "error") -> "Path":
        return path_of(self, prices(self, by), by)

    def by_depth(self, depths: Iterable[int]) -> "Family":
        """The subtree at each depth limit. Depth 0 is the root alone."""
        return Family(self, -self.depth, -np.array(list(depths)))

    def by_size(self, sizes: Iterable[int]) -> "Family":
        """The subtree at each size limit. No node of that many rows or fewer splits."""
        return Family(self, self.rows, np.array(list(sizes)))

    def by_gain(self, gains: Iterable[float]) -> "Family":
        """The subtree at each limit on the least gain."""
        least = np.nextafter(np.array(list(gains)) * GAIN_SLACK, -np.inf)
        return Family(self, self.least_above(self.gain), least)


def path_of(tree: Tree, price: Floats, by: str) -> "Path":
    # The leaves, priced at 0, supply the first step.
    return Path(tree, price, np.array(sorted(set(price.tolist()))), by)


def grow(
    X: ArrayLike,
    y: ArrayLike,
    criterion: str = "gini",
    *,
    seed: Seed = 0,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Tree:
    """Grow a tree until its leaves are pure, or the options stop it."""
    training = read_training_set(X, y, criterion, **options)
    (nodes,) = grow_batches(
        training, [np.arange(len(training.matrix))], root_keys([seed], 1), progress
    )
    return Tree(nodes.schema, criterion, 1, nodes.splits, nodes.rows, nodes.tally, nodes.key)


def grow_many(
    X: ArrayLike,
    y: ArrayLike,
    row_sets: Sequence[ArrayLike],
    criterion: str = "gini",
    *,
    seed: Seed | list[Seed] = 0,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> list[Tree]:
    """A tree for each set of row numbers, far faster than growing them one by one.

    With a list of seeds, each tree is the one that `grow` gives on its rows with its seed.
    """
    training = read_training_set(X, y, criterion, **options)
    sets = [_row_numbers(rows, len(training.matrix)) for rows in row_sets]
    if isinstance(seed, list) and len(seed) != len(sets):
        raise ValueError(f"there are {len(sets)} sets of rows, but {len(seed)} seeds")
    keys = root_keys(seed, 1) if isinstance(seed, list) else root_keys([seed], len(sets))
    batches = grow_batches(training, sets, keys, progress)
    return [tree for nodes in batches for tree in Tree.each_of(nodes)]


def _row_numbers(given: ArrayLike, rows: int) -> Ints:
    numbers = np.asarray(given)
    listed = numbers.ndim == 1 and numbers.size and numbers.dtype.kind in "iu"
    if not listed or numbers.min() < 0 or numbers.max() >= rows:
        raise ValueError(f"each set of rows needs one or more row numbers from 0 to {rows - 1}")
    return numbers.astype(np.intp, copy=False)


@dataclass(frozen=True, eq=False, repr=False)
class Family:
    """Nested subtrees of one grown tree, scored all at once without building any of them.

    Member `i` keeps the splits whose strength is above `limits[i]`.
    """

    grown: Tree
    strength: Array
    limits: Array

    def __len__(self) -> int:
        return len(self.limits)

    @cached_property
    def leaves(self) -> Ints:
        return self.total(np.ones(len(self.strength), dtype=np.intp))

    @cached_property
    def training_errors(self) -> Floats:
        return self.total(self.grown.errors) / int(self.grown.rows[0])

    def errors(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Each member's error rate, or mean squared error, on these rows."""
        loss, rows = self.grown.losses_on(X, y)
        return self.total(loss) / rows

    def best_on(self, X: ArrayLike, y: ArrayLike) -> int:
        """The member with the least error on validation rows; of several, the smallest."""
        return least_error(self.errors(X, y).tolist(), self.leaves.tolist())

    def total(self, values: ArrayLike) -> Array:
        """For each member, the sum over its leaves of a value given for every grown node."""
        values = np.asarray(values)
        if values.shape != self.strength.shape:
            raise ValueError(f"total needs one value for each of {len(self.strength)} nodes")
        return totals(self.grown, np.arange(len(values)), values * 1, self.strength, self.limits)

    def splitting(self, member: int) -> Mask:
        """Which nodes of the grown tree still split in this member."""
        mask: Mask = (self.grown.feature >= 0) & (self.strength > self.limits[member])
        return mask

    def features_used(self, member: int) -> Ints:
        return np.bincount(self.grown.feature[self.splitting(member)]).nonzero()[0]

    def tree(self, member: int) -> Tree:
        return self.grown.keep(self.splitting(member))


@dataclass(frozen=True, eq=False, repr=False)
class Path(Family):
    """The cost-complexity sequence, largest tree first. A node's strength is its price."""

    by: str

    @property
    def alphas(self) -> Floats:
        """Where each step begins, in risk per training row for each leaf."""
        return self.limits

    @cached_property
    def cps(self) -> Floats:
        """The same prices as shares of the root's risk, as rpart gives them."""
        return self.alphas / (float(risks(self.grown, self.by)[0] / self.grown.rows[0]) or 1)

    def step_at(self, alpha: float) -> int:
        if not alpha >= 0:
            raise ValueError(f"alpha must be 0 or more, not {alpha}")
        return int(self.alphas.searchsorted(float(alpha), side="right")) - 1
