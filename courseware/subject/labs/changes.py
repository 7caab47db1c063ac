"""How much two fits of one model differ."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from courseware.subject.labs.fits import Fit, share_changed
from courseware.trees import Boosted, Forest
from courseware.trees.arrays import Floats
from courseware.trees.nodes import Nodes


def predictions_changed(before: Fit, after: Fit) -> Fraction:
    """The share of held-out rows on which they disagree."""
    return share_changed(before.predictions, after.predictions)


def shape_changed(before: Fit, after: Fit) -> Fraction:
    """The share of their trees that differ in any question: for one tree, 0 or 1."""
    same = [old == new for old, new in zip(_shapes(before), _shapes(after), strict=False)]
    return 1 - Fraction(sum(same), len(same))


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
