"""Seeded data for the tests and benchmarks of the tree engine."""

import numpy as np

from courseware.trees import draws


def chain(rows, seed=0):
    """Fifteen bits that tend to repeat, six fair ones, and a majority vote chosen by the first."""
    chance = draws.uniform(seed, (rows, 21))
    X = (chance < 0.5).astype(np.uint8)
    for column in range(1, 15):
        X[:, column] = X[:, column - 1] ^ (chance[:, column] < 0.25)
    votes = np.where(X[:, 0] == 0, X[:, 1:8].sum(axis=1), X[:, 8:15].sum(axis=1))
    return X, (votes >= 4).astype(int)


def noisy(rows, columns, classes=2, seed=0):
    """Uniform columns, of which three matter. With no classes, the target is a number."""
    X = draws.uniform(seed, (rows, columns)) * 2 - 1
    signal = X[:, 0] + 2 * X[:, 1] * X[:, 2] + 2 * draws.uniform((seed, "noise"), rows) - 1
    if not classes:
        return X, signal
    return X, signal.argsort().argsort() * classes // rows


def mixed(rows, seed=0):
    """Four rounded measurements and one of three kinds, with text labels."""
    X, signal = noisy(rows, 5, 0, seed)
    kind = ((X[:, 4] + 1) * 1.5).astype(int)
    table = (X * 50).round().astype(object)
    table[:, 4] = np.array(["ash", "elm", "oak"], dtype=object)[kind]
    return table, np.where(signal + 2 * X[:, 0] + (kind == 1) > 0.3, "tall", "short")


def with_gaps(X, shares, seed=0):
    """The table with a share of its cells missing: one share, or one for each column."""
    return np.where(draws.uniform((seed, "gaps"), X.shape) < shares, np.nan, X)


def shape(tree):
    """All that a drawing of the tree would show, for comparing trees."""
    labels = tree.prediction.tolist()
    if tree.classes is None:
        labels = [round(mean, 9) for mean in labels]
    return [tree.question(node) for node in tree.inner], tree.left.tolist(), labels
