"""Models that a lab fits together must be those that the public API fits one at a time."""

from fractions import Fraction

import numpy as np
import pytest

from courseware import trees
from courseware.course.catalog import Course
from courseware.course.problem import Problem
from courseware.subject.labs import experiments, samples
from courseware.subject.labs.fitting import boosted, fit
from courseware.subject.labs.plan import DataSource, ModelSpec, NamedModel, Plan
from courseware.trees import growth
from tests.trees.samples import shape


def quiet(_):
    pass


def penguins(train, target="sex", seed=0):
    data = DataSource("penguins", seed, 40, target=target)
    return samples.sampled(Plan("", "", data, (NamedModel("", "", ModelSpec()),), train, 8))


# With six rows, samples differ in the classes and the categories that they hold.
@pytest.mark.parametrize(("train", "target"), [(60, "sex"), (6, "sex"), (6, "species")])
@pytest.mark.parametrize("batch", [100, 10_000])
def test_samples_fitted_together_get_their_own_models(train, target, batch, monkeypatch):
    monkeypatch.setattr(growth, "BATCH_ROWS", batch)
    monkeypatch.setattr(samples, "ROUTED_LIMIT", batch)
    drawn = penguins(train, target, batch)
    specs = ModelSpec(prune="one-se", folds=3), ModelSpec("forest", trees=3)
    for pruned, forest in zip(*(fit(drawn, spec, quiet) for spec in specs), strict=True):
        rows, (X, y) = drawn.rows(pruned.sample.train), drawn.rows(pruned.sample.held_out)
        options = {"seed": pruned.sample.seed, **drawn.table.options}
        table = trees.cross_validate(*rows, 3, **options)
        alone = table.tree(table.one_se)
        assert shape(pruned.model) == shape(alone)
        assert pruned.predictions.tolist() == alone.predict(X).tolist()
        assert pruned.measures["held_out_error"] == Fraction(int((alone.predict(X) != y).sum()), 40)
        alone = trees.grow_forest(*rows, trees=3, **options)
        assert list(map(shape, forest.model.trees)) == list(map(shape, alone.trees))


def test_trees_pruned_together_on_validation_rows():
    drawn = penguins(80)
    for each in fit(drawn, ModelSpec(prune="validation"), quiet):
        fitted, watched = map(drawn.rows, each.sample.set_aside(Fraction(1, 5)))
        path = trees.grow(*fitted, seed=each.sample.seed, **drawn.table.options).path()
        assert shape(each.model) == shape(path.tree(path.best_on(*watched)))
        assert float(each.measures["validation_error"]) == path.errors(*watched).min()


@pytest.mark.parametrize("target", ["sex", "species"])
def test_learning_rates_boosted_together(target):
    drawn, rates = penguins(60, target), [Fraction(1, 10), Fraction(1)]
    sample = drawn.each[0]
    held = drawn.rows(sample.held_out)
    models = boosted(drawn, sample, ModelSpec(rounds=6), rates, quiet, sample.held_out)
    options = {"rounds": 6, "validation": held, "seed": sample.seed, **drawn.table.options}
    for rate, model in zip(rates, models, strict=True):
        alone = trees.boost(*drawn.rows(sample.train), learning_rate=float(rate), **options)
        assert np.array_equal(model.validation_deviance, alone.validation_deviance)
        assert np.array_equal(model.predict_proba(held[0]), alone.predict_proba(held[0]))


def test_a_lessons_boosting_labs_share_a_run_and_keep_their_own_results():
    problem = Problem(Course().lesson("penguins"), "Ada")
    plan = problem.value("hasty").authored._replace(values=(1, 5))
    assert (
        plan.rates == problem.value("rounds").authored.rates == (Fraction(1, 10), Fraction(3, 10))
    )
    shared, alone = (experiments.run(each, quiet) for each in (plan, plan._replace(rates=())))
    assert shared.findings.rows == alone.findings.rows
