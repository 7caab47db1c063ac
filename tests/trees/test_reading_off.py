"""Smaller trees read off a grown one must be those that slower means give."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from courseware.pruning import pruning_path
from courseware.trees import draws, grow, grow_many
from courseware.trees.nodes import join
from courseware.trees.pricing import prices
from tests.trees.samples import chain, mixed, noisy, shape

DATA = {
    "binary": (*chain(400), "entropy"),
    "mixed": (*mixed(400), "gini"),
    "classes": (*noisy(400, 4, 5), "gini"),
    "regression": (*noisy(400, 4, 0), "squared_error"),
}


def error(tree, X, y):
    guess = tree.predict(X)
    return np.mean((guess - y) ** 2 if tree.classes is None else guess != y)


@pytest.mark.parametrize("name", DATA)
def test_a_limit_read_off_is_the_tree_grown_with_it(name):
    X, y, criterion = DATA[name]
    train, test = (X[:300], y[:300]), (X[300:], y[300:])
    tree = grow(*train, criterion, seed="a")
    depths, sizes, gains = [3, 0, 6, 99], [1, 40, 3, 300], [0, 0.02, 0.1]
    for family, limits in [
        (tree.by_depth(depths), [{"max_depth": depth} for depth in depths]),
        (tree.by_size(sizes), [{"min_samples_split": size + 1} for size in sizes]),
        (tree.by_gain(gains), [{"min_gain": gain} for gain in gains]),
    ]:
        for member, limit in enumerate(limits):
            regrown = grow(*train, criterion, seed="a", **limit)
            assert shape(family.tree(member)) == shape(tree.cut(**limit)) == shape(regrown)
            assert family.leaves[member] == regrown.leaves
            assert family.features_used(member).tolist() == regrown.features_used.tolist()
            assert family.training_errors[member] == pytest.approx(error(regrown, *train))
            assert family.errors(*test)[member] == pytest.approx(error(regrown, *test))


@pytest.mark.parametrize("by", ["error", "impurity"])
@pytest.mark.parametrize("name", DATA)
def test_the_path_is_the_exact_one(name, by):
    X, y, criterion = DATA[name]
    tree = grow(X[:200], y[:200], criterion, max_depth=6)
    risk = tree.errors if by == "error" else tree.impurity * tree.rows
    steps, path = pruning_path(tree.left, tree.right, risk), tree.path(by)
    assert path.leaves.tolist() == [step.leaves for step in steps]
    assert path.alphas == pytest.approx([float(step.alpha / 200) for step in steps])
    assert path.cps == pytest.approx([float(step.alpha / steps[-1].risk) for step in steps])
    assert [path.step_at(alpha) for alpha in path.alphas] == list(range(len(path)))
    held_out = [error(path.tree(step), X[200:], y[200:]) for step in range(len(path))]
    assert path.errors(X[200:], y[200:]) == pytest.approx(held_out)
    best = path.best_on(X[200:], y[200:])
    assert held_out[best] == pytest.approx(min(held_out))
    assert all(later > held_out[best] for later in held_out[best + 1 :])


def test_the_prices_of_a_batch_are_each_trees_exact_fractions():
    X, y = noisy(150, 3, 3)
    trees = grow_many(X, y, [draws.bootstrap(seed, 150)[: 1 + 3 * seed] for seed in range(50)])
    batch, order = join(trees)
    expected = []
    for tree in trees:
        price = np.where(tree.left < 0, 0, np.inf)
        for step in pruning_path(tree.left, tree.right, tree.errors):
            price[list(step.cut)] = float(step.alpha / int(tree.rows[0]))
        expected.append(tree.least_above(price))
    assert prices(batch, "error").tolist() == np.concatenate(expected)[order].tolist()


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_pruning_by_impurity_is_in_the_units_of_scikit_learn(criterion):
    X, y = noisy(600, 4, 0 if criterion == "squared_error" else 2)
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    tree = grow(X, y, criterion, max_depth=4, min_samples_leaf=20)
    for alpha in (0.002, 0.006, 0.02):
        theirs = kind(criterion=criterion, max_depth=4, min_samples_leaf=20, ccp_alpha=alpha)
        assert tree.prune(alpha, "impurity").leaves == theirs.fit(X, y).get_n_leaves()


def test_a_label_never_seen_in_training_is_an_error_at_every_step():
    path = grow([[0], [1], [2]], ["a", "b", "b"]).path()
    assert path.errors([[0], [1]], ["a", "z"]).tolist() == [0.5, 1]


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
def test_a_lone_root_has_a_path_of_one_step(criterion):
    path = grow([[1], [2]], [7, 7], criterion).path()
    assert (path.alphas.tolist(), path.cps.tolist(), path.leaves.tolist()) == ([0], [0], [1])


def test_one_wild_target_leaves_the_rest_of_the_path_alone():
    X, y = noisy(200, 3, 0)
    X[0] = 5
    rest = grow(X[1:], y[1:], "squared_error").path()
    y[0] = 99_999_999
    path = grow(X, y, "squared_error").path()
    assert path.alphas[:-1] * 200 == pytest.approx(rest.alphas * 199)


def test_targets_in_tenths_tie_as_whole_numbers_do():
    X, y = noisy(200, 3, 20)
    whole, tenths = (grow(X, target, "squared_error").path() for target in (y, y / 10 + 3))
    assert tenths.leaves.tolist() == whole.leaves.tolist()
