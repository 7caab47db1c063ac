"""How much two fits of one model differ."""

from fractions import Fraction

import numpy as np

from courseware.subject.labs.fits import Fit
from courseware.trees import Boosted, Forest
from courseware.trees.nodes import Nodes


def predictions_changed(before: Fit, after: Fit) -> Fraction:
    """The share of held-out rows on which they disagree."""
    return Fraction(int((before.predictions != after.predictions).sum()), len(after.predictions))


def shape_changed(before: Fit, after: Fit) -> Fraction:
    """The share of their trees that differ in any question: for one tree, 0 or 1."""
    same = [
        np.array_equal(old.feature, new.feature)
        and np.array_equal(old.threshold, new.threshold, equal_nan=True)
        and np.array_equal(old.splits.members, new.splits.members)
        for old, new in zip(_trees(before), _trees(after), strict=False)
    ]
    return 1 - Fraction(sum(same), len(same))


def _trees(fit: Fit) -> list[Nodes]:
    if isinstance(fit.model, Boosted):
        return [stage.nodes for stage in fit.model.stages]
    return [*fit.model.trees] if isinstance(fit.model, Forest) else [fit.model]
