"""The exact errors of the made sources, against counting over every possible input."""

from fractions import Fraction as F

import numpy as np
import pytest

from courseware.subject.labs import chain, samples
from courseware.subject.labs.fitting import fit
from courseware.subject.labs.plan import DataSource, ModelSpec, NamedModel, Plan
from courseware.trees import draws, grow


@pytest.fixture(scope="module")
def everything():
    """All 2^21 inputs, their labels, and their chances in parts of 2^35, from the definition."""
    X = np.empty((2**21, 21), dtype=np.uint8)
    for column in range(21):
        X[:, column] = np.tile(np.repeat(np.uint8([0, 1]), 2**column), 2 ** (20 - column))
    relevant = X[: 2**15].astype(int)
    y = np.where(relevant[:, 0], relevant[:, 8:15].sum(axis=1), relevant[:, 1:8].sum(axis=1)) >= 4
    weight = 3 ** (relevant[:, 1:15] == relevant[:, :14]).sum(axis=1)
    assert weight.sum() * 64 == 2**35
    return X, np.tile(y, 64), np.tile(weight, 64)


def fitted(source, train, noise=F(0), seed=1, **settings):
    spec = ModelSpec(criterion="entropy", **settings)
    plan = Plan("", "", DataSource(source, seed, 500, noise), (NamedModel("", "", spec),), train)
    return fit(samples.sampled(plan), spec, lambda _: None)[0]


@pytest.mark.parametrize(
    ("train", "noise", "settings"),
    [
        (2, F(0), {}),
        (3000, F(0), {}),
        (2000, F(1, 10), {"size": 5, "depth": 11}),
        (1000, F(1, 4), {"alpha": F(1, 1000)}),
    ],
)
def test_true_error_is_the_chance_over_all_inputs(everything, train, noise, settings):
    X, y, weight = everything
    tree = fitted("chain", train, noise, **settings)
    wrong = F(int(weight[tree.model.predict(X) != y].sum()), 2**35)
    assert tree.measures["true_error"] == wrong * (1 - noise) + (1 - wrong) * noise


def test_the_known_chances():
    root = fitted("chain", 50_000, depth=0)
    stump = fitted("chain", 50_000, depth=1)
    assert root.measures["true_error"] == F(475393, 1048576)
    assert stump.model.feature[0] in (4, 11)
    assert stump.measures["true_error"] == F(22031, 65536)


def test_rows_are_drawn_as_the_chain_is_defined(everything):
    X, y = chain.rows(draws.bits(0, 200_000))
    assert (y == everything[1][X @ 2 ** np.arange(21)]).all()
    assert X.mean(axis=0) == pytest.approx(0.5, abs=0.006)
    repeats = (X[:, 1:] == X[:, :-1]).mean(axis=0)
    assert repeats == pytest.approx([0.75] * 14 + [0.5] * 6, abs=0.006)
    changes = np.column_stack([X[:, 0], X[:, 1:15] != X[:, :14], X[:, 15:]])
    assert np.corrcoef(changes.T) == pytest.approx(np.eye(21), abs=0.012)


def test_counting_by_bit_sets_agrees_with_predicting():
    X, y = chain.rows(draws.bits(1, 777))
    tree = grow(*chain.rows(draws.bits(2, 500)))
    losses = np.array(chain.counted(tree, chain.bit_sets(X, y), len(y)))
    depths = range(12)
    expected = [(tree.cut(max_depth=depth).predict(X) != y).sum() for depth in depths]
    assert tree.by_depth(depths).total(losses).tolist() == expected


def test_true_error_on_xor():
    tree = fitted("xor", 100, F(1, 10))
    grid = np.array([(a, b) for a in range(1, 21) for b in range(1, 21)])
    wrong = F(int((tree.model.predict(grid) != ((grid > 10).sum(axis=1) == 1)).sum()), 400)
    assert wrong > 0
    assert tree.measures["true_error"] == wrong * F(9, 10) + (1 - wrong) * F(1, 10)


def test_noise_flips_labels_of_the_same_rows():
    clean, noisy = (fitted("chain", 20_000, noise, depth=0).samples for noise in (F(0), F(1, 10)))
    assert (clean.table.X == noisy.table.X).all()
    assert (clean.table.y != noisy.table.y).mean() == pytest.approx(0.1, abs=0.007)
