"""Missing values beyond one split; test_growth.py checks the splits against brute force."""

import numpy as np
import pytest

from courseware.trees import boost, cross_validate, draws, grow, grow_forest
from tests.trees.samples import mixed, noisy, shape, with_gaps


@pytest.mark.parametrize(
    ("cells", "y", "question"),
    [
        ([1, 2, None, 4], [0, 0, 0, 1], "x ≤ 3 or missing"),
        ([1, 2, None, 4], [0, 0, 1, 1], "x ≤ 3"),
        ([1, 2, None, 4], [0, 0, 1, 0], "x is not missing"),
        (["a", "b", None, "b", "b"], [0, 1, 0, 1, 1], "x in {a} or missing"),
        (["a", "b", None, "b"], [0, 1, 1, 1], "x in {a}"),
        (["a", "b", np.nan, "b"], [1, 1, 0, 1], "x is missing"),
    ],
)
def test_a_question_says_where_missing_values_go(cells, y, question):
    X = [[cell] for cell in cells]
    tree = grow(X, y, names=["x"])
    assert (tree.leaves, tree.question(0), tree.predict(X).tolist()) == (2, question, y)


def test_none_and_nan_are_read_alike():
    X, y = mixed(150)
    gaps = draws.uniform(0, X.shape) < 0.2
    assert shape(grow(np.where(gaps, None, X), y)) == shape(grow(np.where(gaps, np.nan, X), y))


@pytest.mark.parametrize("cells", [[0, 0, 1], [1, 1, 0], [2.5, 3, 9], ["a", "a", "b"]])
def test_a_split_that_saw_none_sends_them_to_its_larger_side(cells):
    X, y = [[cell] for cell in cells] * 5, ["many", "many", "few"] * 5
    for model in grow(X, y), grow_forest(X, y, trees=9), boost(X, y, rounds=9):
        assert model.predict([[None], [np.nan]]).tolist() == ["many", "many"]


def test_ensembles_learn_from_what_is_missing():
    X = with_gaps(noisy(400, 4)[0], [0.3, 0.2, 0, 0])
    y = np.isnan(X[:, 0]) | (X[:, 0] < -0.5)
    old, new = slice(300), slice(300, None)
    boosted = boost(X[old], y[old], rounds=20, validation=(X[new], y[new]))
    for model in boosted, grow_forest(X[old], y[old], trees=20):
        assert (model.predict(X[new]) == y[new]).mean() > 0.97


def test_a_drawn_column_gets_its_best_split():
    X, y = noisy(120, 3)
    X = with_gaps(X, [0.3, 0, 0.3])
    for seed in range(12):
        tree = grow(X, y, max_features=1, max_depth=1, seed=seed)
        alone = grow(X[:, tree.feature[:1]], y, max_depth=1)
        assert tree.counts.tolist() == alone.counts.tolist()
        assert tree.missing_left[0] == alone.missing_left[0]


def test_cross_validation_scores_each_fold_as_a_tree_grown_without_it():
    X, y = noisy(200, 3, 0)
    X, fold = with_gaps(X, [0.2, 0.03, 0.2]), np.arange(200) % 4
    limits = {"criterion": "squared_error", "max_depth": 3, "min_samples_leaf": 10}
    predicted = np.empty(200)
    for held in (fold == each for each in range(4)):
        predicted[held] = grow(X[~held], y[~held], **limits).predict(X[held])
    table = cross_validate(X, y, fold, **limits)
    assert table.rows[0].error == pytest.approx(((predicted - y) ** 2).mean())
