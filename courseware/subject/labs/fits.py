"""Fitted models, and the measures of them. Every rate is an exact count over a total."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from statistics import mean

import numpy as np

from courseware.subject.labs.outcome import rate_error
from courseware.subject.labs.plan import NONE, ModelSpec
from courseware.subject.labs.samples import Sample, Samples
from courseware.trees import Boosted, Forest, Tree
from courseware.trees.arrays import Array, Floats, Ints, Mask
from courseware.trees.nodes import Nodes
from courseware.trees.pricing import prices


class Fit:
    """A model, and the rows that it is fitted to and measured on."""

    def __init__(self, samples: Samples, sample: Sample) -> None:
        self.samples, self.sample = samples, sample

    @cached_property
    def model(self) -> Tree | Forest | Boosted:
        raise NotImplementedError

    @cached_property
    def predictions(self) -> Array:
        """What the model predicts for the held-out rows."""
        return self.model.predict(self.samples.rows(self.sample.held_out)[0])

    @cached_property
    def held_out_error(self) -> Fraction:
        return share_changed(self.samples.table.y.take(self.sample.held_out), self.predictions)

    @cached_property
    def measures(self) -> dict[str, Fraction]:
        X, y = self.samples.rows(self.sample.train)
        train_error = share_changed(y, self.model.predict(X))
        return {"train_error": train_error, "held_out_error": self.held_out_error}


class Fitted(Fit):
    """A model that is already built, where a Cut builds its own only if asked."""

    def __init__(self, samples: Samples, sample: Sample, model: Tree | Forest | Boosted) -> None:
        super().__init__(samples, sample)
        self.model = model


@dataclass(frozen=True, eq=False)
class Grown:
    """A tree for each of some samples, with all that is needed to measure any cut of them."""

    samples: Samples
    each: Sequence[Sample]
    trees: Nodes
    watched: Sequence[Ints] | None = None  # The validation rows that they were pruned on.

    @cached_property
    def price(self) -> Floats:
        return prices(self.trees, "error")

    @cached_property
    def totals_by_split(self) -> dict[str, tuple[Ints, Ints]]:
        """For each thing that is counted, its count at each root and what each split adds."""
        trees, samples, roots = self.trees, self.samples, self.trees.roots
        as_leaf = {
            "leaves": np.ones_like(trees.rows),
            "train": trees.errors,
            "held_out": samples.held_out_losses(trees, self.each),
        }
        if samples.rule:
            as_leaf["true"] = samples.rule.losses(trees)
        if self.watched is not None:
            as_leaf["validation"] = samples.losses(trees, self.watched)
        return {
            name: (count[:roots], count[roots::2] + count[roots + 1 :: 2] - count.take(trees.inner))
            for name, count in as_leaf.items()
        }

    def cut(self, spec: ModelSpec) -> list["Cut"]:
        if spec.alpha is not None and spec.prune == NONE:
            return self.keeping(self.price > float(spec.alpha))
        return self.keeping(self.trees.within(spec.depth, spec.size + 1, float(spec.gain)))

    def keeping(self, splitting: Mask) -> list["Cut"]:
        subtrees = Subtrees(self, splitting)
        return [Cut(subtrees, tree) for tree in range(len(self.each))]


@dataclass(frozen=True, eq=False)
class Subtrees:
    """A subtree of each grown tree. What one is asked for is worked out for all."""

    grown: Grown
    splitting: Mask

    @cached_property
    def trees(self) -> Nodes:
        return self.grown.trees.keep(self.splitting)

    @cached_property
    def totals(self) -> dict[str, list[int]]:
        trees = self.grown.trees
        root, kept = trees.root.take(trees.inner), self.splitting.take(trees.inner)
        return {
            name: (start + np.bincount(root, added * kept, trees.roots)).astype(int).tolist()
            for name, (start, added) in self.grown.totals_by_split.items()
        }

    @cached_property
    def predictions(self) -> Array:
        held_out = [sample.held_out for sample in self.grown.each]
        blocks = self.grown.samples.routed(self.trees, held_out)
        leaves = np.hstack([leaf.reshape(len(held_out), -1) for leaf, _ in blocks])
        return self.trees.prediction.take(leaves)


class Cut(Fit):
    """A subtree of a grown tree. It is measured without being built."""

    def __init__(self, subtrees: Subtrees, tree: int) -> None:
        super().__init__(subtrees.grown.samples, subtrees.grown.each[tree])
        self.subtrees, self.tree = subtrees, tree

    @cached_property
    def model(self) -> Tree:
        trees = self.subtrees.trees
        return Tree.part_of(trees, trees.of_trees(self.tree, self.tree + 1))

    @cached_property
    def predictions(self) -> Array:
        predictions: Array = self.subtrees.predictions[self.tree]
        return predictions

    @cached_property
    def measures(self) -> dict[str, Fraction]:
        grown, rule = self.subtrees.grown, self.samples.rule
        total = {name: totals[self.tree] for name, totals in self.subtrees.totals.items()}
        found = {
            "leaves": Fraction(total["leaves"]),
            "train_error": Fraction(total["train"], int(grown.trees.rows[self.tree])),
            "held_out_error": Fraction(total["held_out"], len(self.sample.held_out)),
        }
        if rule:  # A flip turns a right answer wrong, and a wrong one right.
            flips, of = self.samples.noise.as_integer_ratio()
            wrong = total["true"] * (of - flips) + (rule.WHOLE - total["true"]) * flips
            found["true_error"] = Fraction(wrong, rule.WHOLE * of)
        if grown.watched is not None:
            found["validation_error"] = Fraction(total["validation"], len(grown.watched[self.tree]))
        return found

    def columns_from(self, first: int) -> int:
        """How many different columns it asks about, of those from this one on."""
        trees = self.subtrees.grown.trees
        own = trees.of_trees(self.tree, self.tree + 1)
        asked = trees.feature.take(own[self.subtrees.splitting.take(own)])
        return len(set(asked[asked >= first].tolist()))


def share_changed(labels: Array, others: Array) -> Fraction:
    return Fraction(int(np.count_nonzero(labels != others)), len(labels))


def measure_of_each(fits: Sequence[Fit], measure: str) -> list[Fraction]:
    return [fit.measures[measure] for fit in fits]


def averaged(fits: Sequence[Fit]) -> dict[str, Fraction]:
    """The mean of each measure, and the standard error of one held-out error of that size."""
    found = {key: mean(measure_of_each(fits, key)) for key in fits[0].measures}
    held_out = len(fits[0].sample.held_out)
    return found | {"standard_error": rate_error(found["held_out_error"], held_out)}
