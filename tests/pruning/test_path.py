import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.pruning import pruning_path

ORACLES = Path(__file__).parents[3] / "shared" / "oracles"


@st.composite
def trees(draw):
    """Small risks give ties and idle splits; a split may even raise the risk."""
    left, right = [-1], [-1]
    for _ in range(draw(st.integers(0, 9))):
        node = draw(st.sampled_from([n for n, child in enumerate(left) if child < 0]))
        left[node], right[node] = len(left), len(left) + 1
        left += [-1, -1]
        right += [-1, -1]
    risk = [0] * len(left)
    for node in reversed(range(len(left))):
        under = 2 if left[node] < 0 else risk[left[node]] + risk[right[node]]
        risk[node] = under + draw(st.integers(-1, 3))
    return left, right, risk


def subtrees(left, right, node=0):
    """Every pruning, as its set of leaves."""
    yield frozenset([node])
    if left[node] >= 0:
        for first in subtrees(left, right, left[node]):
            for second in subtrees(left, right, right[node]):
                yield first | second


@settings(max_examples=200, derandomize=True, deadline=None)
@given(trees())
def test_each_step_is_the_smallest_optimum_over_its_whole_interval(tree):
    left, right, risk = tree
    every = list(subtrees(left, right))
    steps = pruning_path(*tree)
    ends = [step.alpha for step in steps[1:]] + [Fraction(1000)]
    before = max(every, key=len)
    assert steps[0].alpha == 0
    for step, end in zip(steps, ends, strict=True):
        assert step.alpha < end
        for alpha in (step.alpha, end - Fraction(1, 10**6)):
            best = min(every, key=lambda s: (sum(risk[n] for n in s) + alpha * len(s), len(s)))
            assert (step.leaves, step.risk) == (len(best), sum(risk[n] for n in best))
        assert step.cut == tuple(sorted(best - before))
        before = best


@settings(max_examples=100, derandomize=True, deadline=None)
@given(trees())
def test_rounding_error_changes_no_step(tree):
    left, right, risk = tree
    exact, rounded = pruning_path(*tree), pruning_path(left, right, np.array(risk) / 333)
    assert [(s.leaves, s.cut) for s in rounded] == [(s.leaves, s.cut) for s in exact]


@pytest.mark.parametrize("kind", [float, Decimal, Fraction, np.float32, np.float64])
def test_a_typed_tie_is_exact(kind):
    # Node 1 is 0.10 against 0.04 on 3 leaves; node 2 is 0.20 against 0.05 on 6.
    left = [1, 3, 7, -1, 5, -1, -1, -1, 9, -1, 11, -1, 13, -1, 15, -1, -1]
    right = [-1 if child < 0 else child + 1 for child in left]
    risk = "0.5 .1 .2 .02 .09 .01 .01 .01 .19 .01 .18 .01 .17 .01 .16 .01 0"
    steps = pruning_path(left, right, [kind(text) for text in risk.split()])
    assert steps[1] == (Fraction(3, 100), 2, Fraction(3, 10), (1, 2))


def test_exact_risks_are_never_merged():
    risk = [10**30, 10**20, 10**20 + 1, 0, 0, 0, 0]
    steps = pruning_path([1, 3, 5, -1, -1, -1, -1], [2, 4, 6, -1, -1, -1, -1], risk)
    assert [step.leaves for step in steps] == [4, 3, 2, 1]


def test_a_long_chain_needs_no_recursion():
    splits = 20_000
    left = [node + 1 if node % 2 == 0 else -1 for node in range(2 * splits)] + [-1]
    right = [-1 if child < 0 else child + 1 for child in left]
    risk = [0 if child < 0 else (splits - node // 2) ** 2 for node, child in enumerate(left)]
    assert [step.alpha for step in pruning_path(left, right, risk)[1:]] == [
        2 * k + 1 for k in range(splits)
    ]


@pytest.mark.parametrize(
    ("left", "right", "risk", "message"),
    [
        ([], [], [], "at least its root"),
        ([-1], [-1], [1, 2], "have 1, 1 and 2"),
        ([1, -1], [-1, -1], [1, 0], "node 0 has one child"),
        ([1, -1], [5, -1], [1, 0], "no such node"),
        ([1, -1], [1, -1], [1, 0], "node 1 is reached twice"),
        ([1, 0, -1], [2, 2, -1], [1, 0, 0], "node 0 is reached twice"),
        ([-1, -1], [-1, -1], [1, 0], "node 1 cannot be reached"),
        ([0.5], [-1], [1], "whole numbers"),
        ([-1], [-1], [float("nan")], "finite number"),
        ([-1], [-1], ["1"], "finite number"),
        ([-1], [-1], [Decimal("1e-960000000")], "exponent"),
    ],
)
def test_malformed_trees_are_refused(left, right, risk, message):
    with pytest.raises(ValueError, match=message):
        pruning_path(left, right, risk)


@pytest.mark.parametrize("file", sorted(ORACLES.glob("rpart/*.json")), ids=lambda f: f.stem)
def test_rpart_trees(file):
    oracle = json.loads(file.read_text())
    nodes = oracle["nodes"]
    at = {node["id"]: index for index, node in enumerate(nodes)}
    left, right = ([at.get(node[side], -1) for node in nodes] for side in ("left", "right"))
    assert [step[:3] for step in pruning_path(left, right, [n["risk"] for n in nodes])] == [
        (Fraction(row["alpha_risk_units"]), row["leaves"], Fraction(row["risk"]))
        for row in oracle["exact_path"]
    ]


@pytest.mark.parametrize("file", sorted(ORACLES.glob("sklearn/*.json")), ids=lambda f: f.stem)
def test_scikit_learn_trees(file):
    oracle = json.loads(file.read_text())
    rows = np.array(oracle["n_node_samples"])
    risk = np.array(oracle["impurity"]) * rows / rows[0]
    steps = pruning_path(oracle["children_left"], oracle["children_right"], risk)
    expected = oracle["exact_impurity_path"]
    assert [step.leaves for step in steps] == [row["leaves"] for row in expected]
    assert [float(step.alpha) for step in steps] == pytest.approx([r["alpha"] for r in expected])


@pytest.mark.parametrize("task", ["Classifier", "Regressor"])
def test_live_scikit_learn_impurities_give_distinct_prices(task):
    from sklearn import datasets, tree

    load = datasets.load_digits if task == "Classifier" else datasets.load_diabetes
    X, y = load(return_X_y=True)
    model = getattr(tree, f"DecisionTree{task}")(random_state=0)
    fit = model.fit(X, y).tree_
    risk = fit.impurity * fit.n_node_samples / len(y)
    alphas = [float(s.alpha) for s in pruning_path(fit.children_left, fit.children_right, risk)]
    theirs = model.cost_complexity_pruning_path(X, y).ccp_alphas
    assert all(b - a > 1e-9 for a, b in pairwise(alphas))
    assert alphas == pytest.approx(theirs[np.diff(theirs, prepend=-1) > 1e-9], abs=1e-9)


def test_numpy_is_not_imported():
    code = "import sys, courseware.pruning; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
