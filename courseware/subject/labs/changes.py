"""How much two fits of one model differ."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from operator import ne

import numpy as np

from courseware.subject.labs.fits import Fit, share_changed
from courseware.trees import Boosted, Forest
from courseware.trees.arrays import Floats
from courseware.trees.nodes import Nodes


def predictions_changed(before: Fit, after: Fit) -> Fraction:
    """The share of held-out rows on which they disagree."""
    return share_changed(before.predictions, after.predictions)


def shapes_changed(before: Fit, trials: Iterable[Fit]) -> list[Fraction]:
    """For each trial, the share of its trees that differ in any question: for one tree, 0 or 1."""
    old = list(_shapes(before))
    return [Fraction(sum(map(ne, old, _shapes(after))), len(old)) for after in trials]


def _shapes(fit: Fit) -> Iterator[bytes]:
    """The questions of each tree, or of each round of boosting."""
    model = fit.model
    if isinstance(model, Boosted):
        yield from (_questions(stage.nodes).tobytes() for stage in model.stages)
        return
    for nodes in model.batches if isinstance(model, Forest) else [model]:
        asked = _questions(nodes)
        for tree in range(nodes.roots):
            yield asked.take(nodes.of_trees(tree, tree + 1), axis=0).tobytes()


def _questions(nodes: Nodes) -> Floats:
    # Adding 0 makes −0 the same bytes as 0.
    return np.column_stack([nodes.feature, nodes.threshold + 0, nodes.splits.members])
