"""Scores of predictions against the truth."""

from math import fsum

import numpy as np
from numpy.typing import ArrayLike

from courseware.trees.arrays import Array, Floats, Ints
from courseware.trees.schema import class_codes, read_labels

# A class given no chance at all costs about 36, not infinity, as in scikit-learn.
LEAST_CHANCE = 2.0**-52


def error_rate(y: ArrayLike, predicted: ArrayLike) -> float:
    truth, guess = _paired(y, predicted)
    classes, codes = np.unique(guess, return_inverse=True)
    return int((class_codes(truth, classes) != codes).sum()) / len(truth)


def mean_squared_error(y: ArrayLike, predicted: ArrayLike) -> float:
    truth, guess = _paired(y, predicted)
    return fsum(((truth.astype(float) - guess) ** 2).tolist()) / len(truth)


def log_loss(y: ArrayLike, chances: ArrayLike, classes: ArrayLike | None = None) -> float:
    """The mean of −ln(the chance given to the true class).

    `chances` has a column for each of `classes`, which default to the sorted labels of `y`. For
    two classes the second column is enough.
    """
    codes, table = _by_class(y, chances, classes)
    if table.min() < 0 or table.max() > 1 + 1e-9:
        raise ValueError("chances must be from 0 to 1")
    given = np.where(codes < 0, 0, table[np.arange(len(codes)), codes])
    return fsum((-np.log(given.clip(LEAST_CHANCE, 1))).tolist()) / len(codes)


def auc(y: ArrayLike, chances: ArrayLike, classes: ArrayLike | None = None) -> float:
    """How often a row of a class outranks a row of another, with a tie as half.

    For more than two classes it is the mean of each against the rest, over those found in `y`.
    """
    codes, table = _by_class(y, chances, classes)
    found = [label for label in range(table.shape[1]) if 0 < (codes == label).sum() < len(codes)]
    if not found:
        raise ValueError("AUC needs rows of at least two classes")
    if table.shape[1] == 2:
        found = found[-1:]
    return fsum(_outranks(table[:, label], codes == label) for label in found) / len(found)


def _outranks(scores: Floats, positive: Array) -> float:
    others, own = np.sort(scores[~positive]), scores[positive]
    twice = others.searchsorted(own, side="left") + others.searchsorted(own, side="right")
    return int(twice.sum()) / (2 * len(own) * len(others))


def _paired(y: ArrayLike, predicted: ArrayLike) -> tuple[Array, Array]:
    rows = np.size(predicted)
    if not rows:
        raise ValueError("a score needs at least one row")
    return read_labels(y, rows), read_labels(predicted, rows)


def _by_class(y: ArrayLike, chances: ArrayLike, classes: ArrayLike | None) -> tuple[Ints, Floats]:
    table = np.asarray(chances, dtype=float)
    if table.ndim == 1:
        table = np.column_stack([1 - table, table])
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ValueError("chances must be finite numbers, with a row for each label")
    labels = read_labels(y, len(table))
    known = np.unique(labels) if classes is None else read_labels(classes, np.size(classes))
    if len(known) != table.shape[1]:
        raise ValueError(
            f"chances has {table.shape[1]} columns for {len(known)} classes; pass model.classes"
        )
    order = known.argsort()
    return class_codes(labels, known[order]), table[:, order]
