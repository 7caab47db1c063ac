"""Each experiment against fitting its models one by one, and against known statistics."""

from fractions import Fraction as F
from statistics import mean, median

import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score

from courseware.arithmetic.display import rounded
from courseware.figures.svg import as_svg
from courseware.figures.text import as_text
from courseware.subject.labs.experiments import EXPERIMENTS
from courseware.subject.labs.samples import sampled, swapped
from courseware.trees import boost, cross_validate, grow, grow_forest
from tests.subject.labs.lab_lessons import figures_of, run_of

ID3 = 'data = "chain"\ncriterion = "entropy"\nheld_out = 2000\n'
PENGUINS = 'data = "penguins"\ntrain = 233\nheld_out = 100\n'


def rows_of(run, index=0, draw=sampled):
    samples = draw(run.authored)
    sample = samples.each[index]
    options = {"seed": sample.seed, **samples.table.options}
    return samples.rows(sample.train), samples.rows(sample.held_out), options


def error(model, rows):
    return F(int((model.predict(rows[0]) != rows[1]).sum()), len(rows[1]))


def floats(values):
    return [float(value) for value in values]


@pytest.mark.parametrize("data", ["chain", "xor", "penguins"])
@pytest.mark.parametrize(
    ("over", "values", "option"),
    [
        ("depth", [0, 3, 7], lambda depth: {"max_depth": depth}),
        ("size", [1, 2, 30], lambda size: {"min_samples_split": size + 1}),
        ("leaf_size", [1, 9], lambda size: {"min_samples_leaf": size}),
        ("gain", [0, 0.02], lambda gain: {"min_gain": gain}),
        ("chi_square", [0, 3.841], lambda threshold: {"chi_square": threshold}),
        ("alpha", [0, 0.005, 0.02], lambda _: {}),
    ],
)
def test_a_sweep_is_what_growing_each_tree_gives(data, over, values, option):
    run = run_of(f'experiment = "sweep"\ndata = "{data}"\nover = "{over}"\nvalues = {values}')
    train, held_out, options = rows_of(run)
    for value, row in zip(values, run.rows, strict=True):
        tree = grow(*train, **options, **option(value))
        tree = tree.prune(value) if over == "alpha" else tree
        rate = error(tree, held_out)
        assert (row["leaves"], row["held_out_error"]) == (tree.leaves, rate)
        assert row["train_error"] == error(tree, train)
        assert float(row["standard_error"]) == round((rate * (1 - rate) / 100) ** 0.5, 3)


def test_no_row_is_both_trained_on_and_held_out():
    for data in ("chain", "penguins"):
        run = run_of(f'experiment = "instability"\ndata = "{data}"\nrepeats = 4\nswap = 7')
        before, *trials = swapped(run.authored).each
        for sample in (*trials, *sampled(run.authored).each):
            assert len({*sample.train, *sample.held_out}) == 300
        assert [len({*trial.train} - {*before.train}) for trial in trials] == [7] * 4


def test_the_learning_curve_and_irrelevant_variables_are_as_known():
    study = f'{ID3}values = [10, 100, 1000, 10000]\nrepeats = 41\nseed = "s"\nexperiment = '
    curve, junk = run_of(study + '"learning-curve"'), run_of(study + '"irrelevant"')
    assert floats(curve["true_error"]) == pytest.approx([0.38, 0.23, 0.086, 0.011], rel=0.13)
    assert floats(junk["irrelevant"]) == pytest.approx([0.6, 2.6, 5.4, 5.7], abs=0.45)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('over = "depth"\nvalues = [0, 3, 6, 9, 12]', [0.456, 0.187, 0.078, 0.017, 0.014]),
        ('over = "size"\nvalues = [1, 10, 100]', [0.014, 0.022, 0.078]),
        ('over = "chi_square"\nvalues = [0, 3.841, 10.83]', [0.014, 0.017, 0.031]),
        ('noise = 0.1\nvalues = [8, "none"]', [0.131, 0.216]),
        ('noise = 0.1\nover = "alpha"\nvalues = [0, 0.0002]', [0.214, 0.125]),
    ],
)
def test_errors_on_8000_rows_are_as_known(settings, expected):
    """Known values that were measured with lowest-index ties have 0.002 added for random ones."""
    run = run_of(f'experiment = "sweep"\n{ID3}train = 8000\nrepeats = 8\n{settings}')
    assert floats(run["true_error"]) == pytest.approx(expected, abs=0.004)


def test_irrelevant_variables_under_limits_are_as_known():
    run = run_of(f"""experiment = "irrelevant"\n{ID3}values = [10, 10000]\nrepeats = 25
        models = [{{ name = "a", depth = 8 }}, {{ name = "b", size = 10 }},
          {{ name = "c", chi_square = 3.841 }}, {{ name = "d", chi_square = 6.63 }}]""")
    found = [run.rows[-1][f"{name}_irrelevant"] for name in "abcd"]
    assert floats(found) == pytest.approx([2.1, 2.6, 3.9, 0.9], abs=0.6)


def test_instability_compares_each_trial_with_the_first_fit():
    trials = 'data = "chain"\nnoise = 0.2\nswap = 10\nrepeats = 6\ndepth = 2\nexperiment = '
    each, summary = run_of(trials + '"resampling"'), run_of(trials + '"instability"')
    trees = []
    for index in range(7):
        train, (X, _), options = rows_of(each, index, swapped)
        trees.append(grow(*train, max_depth=2, **options))
    moved = [F(int((tree.predict(X) != trees[0].predict(X)).sum()), 100) for tree in trees]
    same = [tree.feature.tolist() == trees[0].feature.tolist() for tree in trees]
    assert each["predictions_changed"] == moved
    assert each["same_shape"] == ["yes" if it else "no" for it in same]
    assert not all(same)
    assert summary["predictions_changed"] == [rounded(mean(moved[1:]), 3)]
    assert summary["shape_changed"] == [rounded(F(same.count(False), 6), 2)]


def test_the_cross_validated_table_is_the_engine_s():
    run = run_of(f'experiment = "cross-validation"\n{PENGUINS}leaf_size = 5\ndepth = 6')
    train, held_out, options = rows_of(run)
    table = cross_validate(*train, 5, max_depth=6, min_samples_leaf=5, **options)
    rows = table.rows[::-1]
    assert run["leaves"] == [row.leaves for row in rows]
    assert floats(run["cv_error"]) == pytest.approx([row.error for row in rows], abs=0.00005)
    assert run["held_out_error"] == [error(table.tree(row), held_out) for row in rows]


def test_penguin_splits_are_as_known():
    run = run_of(f"""experiment = "splits"\n{PENGUINS}repeats = 100
        models = [{{ name = "full" }},
          {{ name = "pruned", prune = "one-se", leaf_size = 5, depth = 6 }}]""")
    full, pruned = run.rows
    assert floats([full["leaves"], pruned["leaves"]]) == pytest.approx([28, 5], abs=1.2)
    assert float(full["held_out_error"]) == pytest.approx(0.13, abs=0.01)
    spread = floats([1 - full["most_error"], 1 - full["least_error"]])
    assert spread == pytest.approx([0.76, 0.95], abs=0.045)
    assert float(pruned["held_out_error"] - full["held_out_error"]) == pytest.approx(
        0.017, abs=0.01
    )
    assert 48 <= pruned["losses"] <= 72
    _, histogram = figures_of(run)
    assert [sum(bars.y) for bars in histogram.series] == [100, 100]


def test_validation_rows_flatter_the_tree_chosen_on_them():
    (row,) = run_of(f'experiment = "splits"\n{PENGUINS}repeats = 100\nprune = "validation"').rows
    assert 0.01 < row["held_out_error"] - row["validation_error"] < 0.06


def test_a_comparison_scores_as_scikit_learn_does():
    run = run_of(f"""experiment = "comparison"\n{PENGUINS}
        models = [{{ name = "a" }}, {{ name = "b", method = "forest" }},
          {{ name = "c", method = "boosting" }}]""")
    train, (X, y), options = rows_of(run)
    for row, method in zip(run.rows, (grow, grow_forest, boost), strict=True):
        model = method(*train, **options)
        chances = model.predict_proba(X)[:, 1]
        expected = [roc_auc_score(y, chances), log_loss(y, chances)]
        assert floats([row["auc"], row["log_loss"]]) == pytest.approx(expected, abs=0.00051)
        assert row["held_out_error"] == error(model, (X, y))
    assert floats(run["auc"]) == pytest.approx([0.87, 0.96, 0.96], abs=0.06)


def test_boosting_turns_on_validation_rows_only():
    lab = f'experiment = "boosting"\n{PENGUINS}values = {[1, *range(20, 301, 20)]}'
    runs = [run_of(lab, variant) for variant in "abc"]
    assert all((np.diff(floats(run["train_deviance"])) <= 0).all() for run in runs)
    turns = [min(run.rows, key=lambda row: row["validation_deviance"])["rounds"] for run in runs]
    assert 36 <= median(turns) <= 133
    (X, y), _, options = rows_of(runs[0])
    chances = boost(X[:186], y[:186], rounds=40, **options).predict_proba(X[186:])
    deviance = float(runs[0]["40"]["validation_deviance"])
    assert deviance == pytest.approx(2 * log_loss(y[186:], chances), abs=0.00051)


def smallest(experiment, data):
    sort = EXPERIMENTS[experiment]
    lab = f'experiment = "{experiment}"\ndata = "{data}"\ntrain = 30\nheld_out = 1\n'
    return lab + "values = [2, 5]\n" * bool(sort.over) + "repeats = 2\n" * sort.repeats


@pytest.mark.parametrize("experiment", EXPERIMENTS)
@pytest.mark.parametrize("data", ["chain", "xor", "penguins"])
def test_every_experiment_draws_on_the_least_data(experiment, data):
    if experiment == "irrelevant" and data != "chain":
        pytest.skip("only the chain has irrelevant columns")
    for figure in figures_of(run_of(smallest(experiment, data))):
        assert figure.title in as_text(figure)
        assert "</svg>" in as_svg(figure)
        assert {len(row) for row in figure.table.rows} == {len(figure.table.columns)}


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_every_experiment_reports_progress_and_can_be_cancelled(experiment):
    def cancel(_):
        raise KeyboardInterrupt

    live = run_of(smallest(experiment, "chain"), f"cancelled {experiment}").draw()
    with pytest.raises(KeyboardInterrupt):
        live.run({}, cancel)
    shares = []
    assert live.run({}, shares.append)
    assert len(set(shares)) > 2
    assert all(0 <= share <= 1 for share in shares)
