"""Nested subtrees of one grown tree, scored all at once without building any of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from courseware.pruning import least_error
from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.pricing import risks, totals

if TYPE_CHECKING:
    from courseware.trees.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Family:
    """Member `i` keeps the splits whose strength is above `limits[i]`."""

    grown: "Tree"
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
        return totals(self.grown, values * 1, self.strength, self.limits)

    def splitting(self, member: int) -> Mask:
        """Which nodes of the grown tree still split in this member."""
        mask: Mask = (self.grown.feature >= 0) & (self.strength > self.limits[member])
        return mask

    def features_used(self, member: int) -> Ints:
        return np.bincount(self.grown.feature[self.splitting(member)]).nonzero()[0]

    def tree(self, member: int) -> "Tree":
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
