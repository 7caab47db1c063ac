from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from courseware.trees import binary, draws, grow, grow_many, growth, ordered, subsets
from tests.trees.samples import chain, mixed, noisy, shape, with_gaps

CRITERIA = ["gini", "entropy", "squared_error"]


def impurity(y, criterion):
    if criterion == "squared_error":
        return y.var()
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return 1 - (shares**2).sum() if criterion == "gini" else -(shares * np.log2(shares)).sum()


def gain(y, left, criterion):
    after = sum(side.mean() * impurity(y[side], criterion) for side in (left, ~left))
    return impurity(y, criterion) - after


def statistic(y, left, criterion):
    if criterion == "squared_error":
        return len(y) * np.corrcoef(y, left)[0, 1] ** 2
    seen = np.array([[(y[side] == k).sum() for k in set(y)] for side in (left, ~left)])
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(y)
    return ((seen - expected) ** 2 / expected).sum()


def candidates(X, categorical):
    for column, cells in enumerate(X.T):
        gap = np.isnan(cells)
        values = sorted(set(cells[~gap]))
        if gap.any():
            yield gap
        for size in range(1, len(values)):
            if column in categorical:
                sides = [np.isin(cells, some) for some in combinations(values, size)]
            else:
                sides = [cells < values[size]]
            yield from sides
            if gap.any():
                yield from (left | gap for left in sides)


def assert_greedy(X, y, criterion, categorical=(), least=1, chi=0):
    """Every node holds the right rows and takes the best split allowed, if there is one."""
    tree = grow(X, y, criterion, categorical=categorical, min_samples_leaf=least, chi_square=chi)
    X = X.astype(float)
    held, reached = {0: np.arange(len(y))}, tree.apply(X)
    for node, column in enumerate(tree.feature):
        rows = held[node]
        labels = y[rows]
        assert tree.rows[node] == len(rows)
        assert tree.impurity[node] == pytest.approx(impurity(labels, criterion), abs=1e-9)
        allowed = [
            gain(labels, left, criterion)
            for left in (candidates(X[rows], categorical) if len(set(labels)) > 1 else [])
            if least <= left.sum() <= len(rows) - least
            and (not chi or statistic(labels, left, criterion) >= chi - 1e-9)
        ]
        if column < 0:
            assert not allowed
            assert (reached[rows] == node).all()
            continue
        cells = X[rows, column]
        gap = np.isnan(cells)
        if column in categorical:
            left = np.isin(cells, [level for level in tree.categories(node) if level is not None])
        else:
            left = cells <= tree.threshold[node]
            above = cells[~left & ~gap].min(initial=np.inf)
            assert tree.threshold[node] == (cells[left].max() + above) / 2
        if not gap.any():
            assert tree.missing_left[node] == (left.sum() > (~left).sum())
        left[gap] = tree.missing_left[node]
        assert gain(labels, left, criterion) == pytest.approx(max(allowed), abs=1e-9)
        assert tree.gain[node] == pytest.approx(max(allowed), abs=1e-9)
        held[tree.left[node]], held[tree.right[node]] = rows[left], rows[~left]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 999),
    rows=st.integers(1, 40),
    values=st.sampled_from([2, 3, 5, 30]),
    classes=st.integers(1, 5),
    criterion=st.sampled_from(CRITERIA),
    categorical=st.sets(st.integers(0, 2)),
    least=st.sampled_from([1, 1, 3]),
    chi=st.sampled_from([0, 0, 2]),
)
def test_splits_match_brute_force(seed, rows, values, classes, criterion, categorical, least, chi):
    X = (draws.uniform(seed, (rows, 3)) * values).astype(int)
    y = (draws.uniform((seed, "y"), rows) * classes).astype(int)
    assert_greedy(X, y, criterion, categorical if values <= 5 else (), least, chi)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("categorical", [(), [1], [0, 1, 2]])
@pytest.mark.parametrize(("least", "chi"), [(1, 0), (3, 0), (1, 2)])
def test_splits_with_missing_values_match_brute_force(criterion, categorical, least, chi):
    for seed, shares in enumerate([0.2, [0, 0.5, 0.1], [1, 0.3, 0], 0.8]):
        X = (draws.uniform(seed, (30, 3)) * [2, 4, 4 if 2 in categorical else 30]).astype(int)
        y = (draws.uniform((seed, "y"), 30) * (2 + seed)).astype(int)
        assert_greedy(with_gaps(X, shares, seed), y, criterion, categorical, least, chi)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(("classes", "chi"), [(2, 0), (2, 3.841), (30, 0)])
def test_larger_binary_and_numeric_tables(criterion, classes, chi):
    X, y = noisy(70, 4, classes)
    assert_greedy((X > 0).astype(int), y, criterion, chi=chi)
    assert_greedy(X[:, :3].round(1), y, criterion, chi=chi)


@pytest.mark.parametrize(("criterion", "classes"), [("gini", 2), ("entropy", 4), (CRITERIA[2], 9)])
def test_many_categories_find_the_best_subset(criterion, classes):
    X, y = noisy(90, 3, classes)
    assert_greedy(((X[:, :1] + 1) * 4).astype(int), y, criterion, [0])


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", [0, [0.2, 0.3, 0, 0.02, 0, 0.5]])
def test_scikit_learn_grows_the_same_tree_where_nothing_ties(criterion, missing):
    X, y = noisy(1500, 6, 0 if criterion == "squared_error" else 3)
    X = with_gaps(X, missing).astype(np.float32)
    X[1000:] = with_gaps(X[1000:], 0.1, "later")
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    limits = {"max_depth": 4, "min_samples_leaf": 15}
    theirs = kind(criterion=criterion, random_state=0, **limits).fit(X[:1000], y[:1000])
    ours = grow(X[:1000], y[:1000], criterion, **limits)
    assert ours.leaves == theirs.get_n_leaves()
    if criterion == "squared_error":
        assert ours.predict(X) == pytest.approx(theirs.predict(X))
    else:
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_xor_needs_a_first_split_that_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert grow(X, y).prune(0.1).leaves == 4
    assert grow(X, y, min_gain=0.05).leaves == 1


def test_a_chain_deeper_than_the_recursion_limit():
    X, y = np.arange(1200)[:, None], np.arange(1200) % 2
    tree = grow(X, y)
    assert tree.depth.max() > 1100
    assert (tree.predict(X) == y).all()
    assert tree.path().leaves[[0, -1]].tolist() == [1200, 1]


def test_ties_between_columns_and_between_labels_are_fair():
    X, y = np.repeat([[0], [0], [1]], 4, axis=1), [0, 1, 1]
    trees = grow_many(X, y, [[0, 1, 2]] * 2000)
    assert np.bincount([tree.feature[0] for tree in trees]) == pytest.approx([500] * 4, abs=70)
    assert sum(tree.value[1] for tree in trees) == pytest.approx(1000, abs=80)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", [0, 0.1])
def test_neither_batching_nor_row_order_changes_a_tree(criterion, missing, monkeypatch):
    X = with_gaps(mixed(200)[0], missing)
    y = noisy(200, 5, 3)[1]
    sets = [draws.bootstrap(seed, 200) for seed in range(4)]
    alone = [shape(grow(X[r[::-1]], y[r[::-1]], criterion, seed=s)) for s, r in enumerate(sets)]
    assert list(map(shape, grow_many(X, y, sets, criterion, seed=[0, 1, 2, 3]))) == alone
    monkeypatch.setattr(growth, "BATCH_ROWS", 300)
    monkeypatch.setattr(ordered, "BLOCK", 100)
    monkeypatch.setattr(subsets, "CELLS", 100)
    assert list(map(shape, grow_many(X, y, sets, criterion, seed=[0, 1, 2, 3]))) == alone


@pytest.mark.parametrize("criterion", CRITERIA[:2])
@pytest.mark.parametrize("options", [{}, {"min_samples_leaf": 4}, {"chi_square": 3}])
def test_scoring_every_cut_and_only_the_ends_of_runs_grow_the_same(criterion, options, monkeypatch):
    X, y = noisy(200, 4, 3)
    X = with_gaps(X.round(1), [0, 0.1, 0, 0])
    every = shape(grow(X, y, criterion, **options))
    monkeypatch.setattr(ordered, "FEW_CLASSES", 0)
    assert shape(grow(X, y, criterion, **options)) == every


def test_counting_and_sorting_grow_the_same_tree(monkeypatch):
    X, y = chain(600)
    counted = grow(X, y, "entropy")
    assert counted.feature.tolist() == grow(X * 3, y, "entropy").feature.tolist()
    monkeypatch.setattr(binary, "LANE_LIMIT", 50)
    assert shape(grow(X, y, "entropy")) == shape(counted)


def test_more_rows_than_a_lane_can_count():
    X = np.repeat([[1, 0], [1, 1], [0, 1]], [70_000, 70_000, 5], axis=0)
    assert grow(X, X[:, 0], max_depth=1).counts.tolist() == [[5, 140_000], [5, 0], [0, 140_000]]


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_the_units_of_a_target_change_no_split(scale, shift):
    X, y = noisy(300, 4, 12)
    expected = grow(X, y, "squared_error").feature.tolist()
    assert grow(X, y * scale + shift, "squared_error").feature.tolist() == expected


def test_extreme_and_neighbouring_floats_are_parted():
    X = np.array([-1.7e308, -1.6e308, 0, 5e-324, np.nextafter(1, 0), 1, 1.6e308, 1.7e308])[:, None]
    y = np.arange(8) % 2
    assert (grow(X, y).predict(X) == y).all()


def test_progress_rises_to_one_and_can_cancel():
    X, y = noisy(300, 3)
    seen = []
    grow(X, y, progress=seen.append)
    assert len(seen) > 5
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        grow(X, y, progress=lambda share: 1 / 0)
