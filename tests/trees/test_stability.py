"""Lessons derive their keys from these streams and trees, so none of them may ever change."""

from hashlib import sha256

import numpy as np
import pytest

from courseware.trees import boost, cross_validate, draws, grow, grow_forest
from tests.trees.samples import chain, mixed, noisy, shape


def table(*data, **options):
    found = cross_validate(*data, **options)
    return shape(found.path.grown), [(row.leaves, round(row.error, 9)) for row in found.rows]


PINNED = {
    "uniform": (lambda: draws.uniform(("Zoë", 3), 5).tolist(), "ed372a8c2a56"),
    "permutation": (lambda: draws.permutation(np.int32(7), 20).tolist(), "91875db92052"),
    "binary": (lambda: shape(grow(*chain(800), "entropy", seed="a")), "b3a18dd4a4d4"),
    "chi-square": (lambda: shape(grow(*chain(800), "entropy", chi_square=3.841)), "814b44f10543"),
    "mixed": (lambda: table(*mixed(200)), "89d2eff2b4c3"),
    "classes": (
        lambda: table(*noisy(200, 4, 5), criterion="entropy", by="impurity"),
        "9e48db1c72c1",
    ),
    "regression": (lambda: table(*noisy(150, 4, 0), criterion="squared_error"), "788a6fb0722d"),
    "forest": (
        lambda: [shape(tree) for tree in grow_forest(*mixed(100), trees=9).trees],
        "9af93f6159aa",
    ),
    "boosting": (
        lambda: boost(*mixed(100), rounds=40).training_deviance.round(8).tolist(),
        "f73ad670068b",
    ),
}


def digest(result):
    return sha256(repr(result).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", PINNED)
def test_results_are_pinned(name):
    compute, expected = PINNED[name]
    assert digest(compute()) == expected


def test_seeds_that_look_alike_differ():
    seeds = [1, "1", (1,), (1, 2), ("1 2",), ((1,), 2), -1]
    assert len({draws.derive(seed) for seed in seeds}) == len(seeds)


def test_draws_are_what_their_names_say():
    assert np.histogram(draws.uniform(0, 10_000), 4, (0, 1))[0] == pytest.approx(
        [2500] * 4, abs=150
    )
    assert len(set(draws.bootstrap(0, 5000))) / 5000 == pytest.approx(1 - 1 / np.e, abs=0.02)
    assert sorted(np.bincount(draws.folds(0, 11, 3))) == [3, 4, 4]
    train, held_out = draws.split(0, 10, 3)
    assert len(held_out) == 3
    assert sorted([*train, *held_out]) == list(range(10))
