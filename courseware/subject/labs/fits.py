"""Fitted models, and the measures of them. Every rate is an exact count over a total."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from courseware.subject.labs.outcome import rate_error
from courseware.subject.labs.plan import NONE, ModelSpec
from courseware.subject.labs.samples import Sample, Samples
from courseware.trees import Boosted, Forest, Path, Tree
from courseware.trees.arrays import Array, Ints, Mask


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
    def measures(self) -> dict[str, Fraction]:
        wrong = self.predictions != self.samples.table.y.take(self.sample.held_out)
        return {
            "train_error": self.error_on(self.sample.train),
            "held_out_error": Fraction(int(wrong.sum()), len(wrong)),
        }

    def error_on(self, numbers: Ints) -> Fraction:
        X, y = self.samples.rows(numbers)
        return Fraction(int((self.model.predict(X) != y).sum()), len(y))


class Fitted(Fit):
    """A model that is already built, where a Cut builds its own only if asked."""

    def __init__(self, samples: Samples, sample: Sample, model: Tree | Forest | Boosted) -> None:
        super().__init__(samples, sample)
        self.model = model


@dataclass(frozen=True, eq=False)
class Grown:
    """A tree, with all that is needed to measure any cut of it."""

    samples: Samples
    sample: Sample
    tree: Tree
    watched: Ints | None = None  # The validation rows that it was pruned on.

    @cached_property
    def path(self) -> Path:
        return self.tree.path()

    @cached_property
    def totals_by_split(self) -> tuple[Ints, Ints]:
        """The root's leaves and errors (training, held-out, true), and what each split adds."""
        tree, rule = self.tree, self.samples.rule
        held_out = self.samples.held_out_losses(tree, self.sample)
        known = [rule.losses(tree)] if rule else []
        as_leaf = np.array([np.ones_like(tree.rows), tree.errors, held_out, *known], dtype=np.int64)
        added = as_leaf[:, 1::2] + as_leaf[:, 2::2] - as_leaf.take(tree.inner, axis=1)
        return as_leaf[:, 0].copy(), added

    def cut(self, spec: ModelSpec) -> "Cut":
        if spec.alpha is not None and spec.prune == NONE:
            return Cut(self, self.path.splitting(self.path.step_at(float(spec.alpha))))
        return Cut(self, self.tree.within(spec.depth, spec.size + 1, float(spec.gain)))


class Cut(Fit):
    """A subtree of a grown tree. It is measured without being built."""

    def __init__(self, grown: Grown, splitting: Mask) -> None:
        super().__init__(grown.samples, grown.sample)
        self.grown, self.splitting = grown, splitting

    @cached_property
    def model(self) -> Tree:
        return self.grown.tree.keep(self.splitting)

    @cached_property
    def measures(self) -> dict[str, Fraction]:
        tree, rule = self.grown.tree, self.samples.rule
        root, added = self.grown.totals_by_split
        leaves, train, held_out, *true = (root + added @ self.splitting.take(tree.inner)).tolist()
        found = {
            "leaves": Fraction(leaves),
            "train_error": Fraction(train, int(tree.rows[0])),
            "held_out_error": Fraction(held_out, len(self.sample.held_out)),
        }
        if rule:  # A flip turns a right answer wrong, and a wrong one right.
            flips, of = self.samples.noise.as_integer_ratio()
            wrong = true[0] * (of - flips) + (rule.WHOLE - true[0]) * flips
            found["true_error"] = Fraction(wrong, rule.WHOLE * of)
        if self.grown.watched is not None:
            found["validation_error"] = self.error_on(self.grown.watched)
        return found

    def columns_from(self, first: int) -> int:
        """How many different columns it asks about, of those from this one on."""
        asked = self.grown.tree.feature[self.splitting]
        return len(set(asked[asked >= first].tolist()))


def measure_of_each(fits: Sequence[Fit], measure: str) -> list[Fraction]:
    return [fit.measures[measure] for fit in fits]


def averaged(fits: Sequence[Fit]) -> dict[str, Fraction]:
    """The mean of each measure, and the standard error of one held-out error of that size."""
    found = {key: Fraction(sum(measure_of_each(fits, key)), len(fits)) for key in fits[0].measures}
    held_out = len(fits[0].sample.held_out)
    return found | {"standard_error": rate_error(found["held_out_error"], held_out)}
