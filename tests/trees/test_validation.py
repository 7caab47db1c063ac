import csv
import json
from pathlib import Path

import numpy as np
import pytest

from courseware.trees import cross_validate, draws, grow, grow_many, growth
from tests.trees.samples import noisy, shape

ORACLES = Path(__file__).parents[3] / "shared" / "oracles"


@pytest.mark.parametrize(
    ("criterion", "classes", "by"),
    [("gini", 2, "error"), ("entropy", 3, "impurity"), ("squared_error", 0, "error")],
)
@pytest.mark.parametrize("batch", [50, 300, 10_000])
def test_the_table_is_that_of_pruning_each_fold_in_turn(criterion, classes, by, batch, monkeypatch):
    monkeypatch.setattr(growth, "BATCH_ROWS", batch)
    X, y = noisy(120, 3, classes)
    fold = draws.folds(1, 120, 4)
    table = cross_validate(X, y, fold, seed=5, criterion=criterion, by=by, max_depth=4)
    sets = [np.flatnonzero(fold != left_out) for left_out in range(-1, 4)]
    whole, *others = grow_many(X, y, sets, criterion, seed=5, max_depth=4)
    assert (
        shape(table.path.grown) == shape(whole) == shape(grow(X, y, criterion, seed=5, max_depth=4))
    )

    alphas = [row.alpha for row in table.rows]
    for row, following in zip(table.rows, [*alphas[1:], None], strict=True):
        middle = (row.alpha * following) ** 0.5 + 1e-14 if following else 1e9
        guess = np.empty(120)
        for left_out, tree in enumerate(others):
            guess[fold == left_out] = tree.prune(middle, by).predict(X[fold == left_out])
        loss = guess != y if classes else (guess - y) ** 2
        assert row.error == pytest.approx(loss.mean())
        assert row.standard_error == pytest.approx(loss.std() / 120**0.5)
        assert row.leaves == table.tree(row).leaves == whole.prune(row.alpha, by).leaves

    assert table.best.error == min(row.error for row in table.rows)
    limit = table.best.error + table.best.standard_error
    assert table.one_se.leaves == min(row.leaves for row in table.rows if row.error <= limit)


def test_noise_is_pruned_and_the_signal_kept():
    X = draws.uniform(0, (600, 4))
    y = ((X[:, 0] > 0.4) & (X[:, 1] > 0.3)) ^ (draws.uniform(1, 600) < 0.1)
    table = cross_validate(X, y)
    assert table.path.grown.leaves > 50
    assert table.one_se.leaves == 3
    assert table.one_se.error == pytest.approx(0.1, abs=0.04)


def test_leaving_one_out_reports_progress():
    seen = []
    table = cross_validate([[0], [1], [5], [6]], list("aabb"), folds=4, progress=seen.append)
    assert (table.best.leaves, table.best.error, table.rows[-1].error) == (2, 0, 1)
    assert seen[-1] == 1


@pytest.mark.parametrize("folds", [1, 5, 2.5, [0, 1], [1, 1, 1, 1]])
def test_impossible_folds_are_refused(folds):
    with pytest.raises(ValueError, match="folds"):
        cross_validate([[0], [1], [5], [6]], [0, 0, 1, 1], folds)


@pytest.mark.skipif(not ORACLES.exists(), reason="needs the reference trees")
def test_the_top_of_rparts_table_on_its_own_folds():
    oracle = json.loads((ORACLES / "rpart" / "noisy400.json").read_text())
    rows = list(csv.DictReader((ORACLES / "data" / oracle["data"]).read_text().splitlines()))
    X = np.array([[row[name] for name in oracle["features"]] for row in rows])
    table = cross_validate(X, [row["y"] for row in rows], oracle["folds"])
    root = table.rows[-1].training_error
    # Further down, the two break ties between equal splits differently.
    for ours, theirs in zip(table.rows[::-1][:5], oracle["cptable"], strict=False):
        assert (ours.cp, ours.leaves - 1) == pytest.approx((theirs["CP"], theirs["nsplit"]))
        assert ours.error / root == pytest.approx(theirs["xerror"])
        assert ours.standard_error / root == pytest.approx(theirs["xstd"])
